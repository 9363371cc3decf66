# The library. Files in a `kernels` folder are compiled once for each instruction set.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX "/kernels/[^/]+$")
list(FILTER sources EXCLUDE REGEX "/kernels/[^/]+$")

function(vicinal_library_options target)
    vicinal_compile_options(${target})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fno-math-errno)
    endif()
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # gcc aligns the stack to only 16 bytes there, yet keeps wider vectors on it (its bug 54412).
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()

add_library(vicinal STATIC ${sources})
vicinal_library_options(vicinal)
set_target_properties(vicinal PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME static)
if(UNIX AND NOT WASI)
    find_package(Threads REQUIRED)
    target_link_libraries(vicinal PUBLIC Threads::Threads m)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/instruction_sets.cmake)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT WASI AND (PROJECT_IS_TOP_LEVEL OR BUILD_SHARED_LIBS))
    include(${PROJECT_SOURCE_DIR}/cmake/shared_library.cmake)
endif()

if(BUILD_SHARED_LIBS AND TARGET vicinal_shared)
    add_library(vicinal::vicinal ALIAS vicinal_shared)
else()
    add_library(vicinal::vicinal ALIAS vicinal)
endif()
