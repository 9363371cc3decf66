# Compiles `kernel_sources` once for each instruction set of the target processor, into the library.

# The compiler is asked, since CMAKE_SYSTEM_PROCESSOR ignores -m32, Visual Studio's -A and Apple's -arch.
include(CheckCSourceCompiles)
function(vicinal_check_target result condition)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${result})
endfunction()
vicinal_check_target(VICINAL_IS_X86_64 "(defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)")
vicinal_check_target(VICINAL_IS_ARM64 "defined(__aarch64__) || defined(_M_ARM64)")
vicinal_check_target(VICINAL_IS_X86_32 "defined(__i386__)")

# A universal build compiles each file for both processors in one command. Xcode chooses them only as it builds.
set(is_universal OFF)
if(APPLE AND (XCODE OR NOT (VICINAL_IS_X86_64 OR VICINAL_IS_ARM64)))
    set(is_universal ON)
endif()

# Gives the options to `target`; in a universal build, only for `architecture` unless that is `any`.
function(vicinal_options_on target architecture)
    set(options ${ARGN})
    if(is_universal AND NOT architecture STREQUAL "any")
        list(TRANSFORM options PREPEND "SHELL:-Xarch_${architecture} ")
        list(APPEND options -Wno-unused-command-line-argument)
    endif()
    target_compile_options(${target} PRIVATE ${options})
endfunction()

function(vicinal_define_on target architecture macro)
    if(is_universal)
        vicinal_options_on(${target} ${architecture} -D${macro})
    else()
        target_compile_definitions(${target} PRIVATE ${macro})
    endif()
endfunction()

# Replaces each file in the list `result` with one that includes it only where `macro` is defined.
function(vicinal_wrap_sources result macro)
    set(wrappers)
    foreach(source ${${result}})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
        set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${macro}/${name})
        file(CONFIGURE OUTPUT ${wrapper} CONTENT
            "#if defined(${macro})\n#include \"${source}\"\n#else\ntypedef int nothing;\n#endif\n")
        list(APPEND wrappers ${wrapper})
    endforeach()
    set(${result} ${wrappers} PARENT_SCOPE)
endfunction()

function(vicinal_add_kernels name architecture)
    string(TOUPPER VCNI_SIMD_${name} macro)
    if(is_universal AND NOT architecture STREQUAL "any")
        vicinal_wrap_sources(kernel_sources ${macro})
    endif()
    add_library(vicinal_${name} OBJECT ${kernel_sources})
    vicinal_library_options(vicinal_${name})
    vicinal_define_on(vicinal_${name} ${architecture} ${macro})
    vicinal_options_on(vicinal_${name} ${architecture} ${ARGN})
    if(NOT name STREQUAL "scalar")
        # The inner loops are a few instructions long, so their own counting shows.
        target_compile_options(vicinal_${name} PRIVATE $<$<C_COMPILER_ID:GNU>:-funroll-loops>)
    elseif(VICINAL_IS_X86_64 OR VICINAL_IS_ARM64)
        # Every such processor has vectors, so these only serve as a check, and should be quick to compile.
        target_compile_options(vicinal_${name} PRIVATE $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release>>:-O1>)
    endif()
    target_sources(vicinal PRIVATE $<TARGET_OBJECTS:vicinal_${name}>)
    # Editors and the linter need each kernel once. They meet the other vector headers in tests/simd.
    if(VICINAL_IS_X86_64 AND name MATCHES "^(scalar|sse2)$")
        set_target_properties(vicinal_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    # tests/simd compares these, which it can do for one processor at a time.
    if(NOT is_universal OR name STREQUAL "scalar")
        set_property(TARGET vicinal APPEND PROPERTY VICINAL_INSTRUCTION_SETS ${name})
    endif()
endfunction()

# Every engine that loads a module with SIMD128 kernels also runs them, so there the scalar ones serve only tests.
option(VICINAL_SIMD128_ONLY "For WebAssembly: leave out the scalar kernels, which makes the module much smaller" OFF)
if(VICINAL_SIMD128_ONLY AND CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
    target_compile_definitions(vicinal PRIVATE VCNI_SIMD128_ONLY)
else()
    # The scalar vectors are structs of floats and of integers. gcc 12 for Arm lets the two share a place on the stack,
    # and then reorders their loads and stores as if they could not.
    vicinal_add_kernels(scalar any $<$<C_COMPILER_ID:GNU>:-fno-strict-aliasing>)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
        # When clang 14 turns these back into vectors, manifold/kernels/pieces.c gives other points.
        target_compile_options(vicinal_scalar PRIVATE -fno-slp-vectorize)
    endif()
endif()
# The loops of these are long, so unrolling them would only cost room.
set(long_kernels ${kernel_sources})
list(FILTER long_kernels INCLUDE REGEX "/src/collision/manifold/kernels/")
set_source_files_properties(${long_kernels} PROPERTIES COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-unroll-loops>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
    target_compile_definitions(vicinal PRIVATE VCNI_SIMD128_KERNELS)
    vicinal_add_kernels(simd128 any -msimd128)
endif()
if(VICINAL_IS_ARM64 OR is_universal)
    vicinal_define_on(vicinal arm64 VCNI_NEON_KERNELS)
    vicinal_add_kernels(neon arm64)
endif()
if(VICINAL_IS_X86_64 OR is_universal)
    vicinal_define_on(vicinal x86_64 VCNI_X86_KERNELS)
    vicinal_add_kernels(sse2 x86_64)
    if(MSVC AND NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        set(avx2_options /arch:AVX2)
        set(avx512_options /arch:AVX512)
    else()
        set(avx2_options -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
        # Wider vectors would lower the clock of some processors.
        set(avx512_options ${avx2_options} -mavx512f -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=256)
        if(MSVC)
            list(TRANSFORM avx2_options PREPEND /clang:)
            list(TRANSFORM avx512_options PREPEND /clang:)
        endif()
    endif()
    vicinal_add_kernels(avx2 x86_64 ${avx2_options})
    # Only these are faster with AVX-512: on a Zen 4, a mesh's nearest point by 10% and culling boxes by 7%. The world
    # is level, even in 512-bit steps, and the indexes are up to 6% slower. These pick their tables with
    # VCNI_KERNELS_WITH_AVX512.
    list(FILTER kernel_sources INCLUDE REGEX "/src/(mesh|view/cull)/kernels/[^/]+$")
    vicinal_add_kernels(avx512 x86_64 ${avx512_options})
endif()
if(VICINAL_IS_X86_32)
    # The x87 unit keeps more digits than a float has, so it rounds differently.
    target_compile_options(vicinal PRIVATE -msse2 $<$<C_COMPILER_ID:GNU>:-mfpmath=sse>)
    target_compile_options(vicinal_scalar PRIVATE -msse2 $<$<C_COMPILER_ID:GNU>:-mfpmath=sse>)
endif()
