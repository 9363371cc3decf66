# The language standard, warnings and floating-point rules of every target in the project.
function(vicinal_compile_options target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
    # Files have static functions of the same names.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /fp:precise)
        # clang-cl takes /fp:precise to allow fused multiply-adds.
        if(CMAKE_C_COMPILER_ID MATCHES "Clang")
            target_compile_options(${target} PRIVATE /clang:-ffp-contract=off)
        elseif(MSVC_VERSION LESS 1930)
            target_compile_options(${target} PRIVATE /FI${CMAKE_CURRENT_FUNCTION_LIST_DIR}/no_contraction.h)
        endif()
        if(VICINAL_WERROR)
            target_compile_options(${target} PRIVATE /WX)
        endif()
        return()
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL)
        # A parent's -ffast-math would remove the checks for NaN and break the exact predicates.
        target_compile_options(${target} PRIVATE -fno-fast-math)
    endif()
    # A fused multiply-add rounds differently, and results must be the same on every machine.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)
    if(VICINAL_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
endfunction()
