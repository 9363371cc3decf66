# WebAssembly with SIMD128. Debian's packages: clang lld llvm wasi-libc libclang-rt-dev-wasm32, and nodejs to run.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT -msimd128)
# The default stack of 64 KiB is too small. Below the data, a stack that overflows traps and overwrites nothing.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576 -Wl,--stack-first")
# Node's fast calls into WASI can crash it when they start a garbage collection (nodejs/node#46777).
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --no-turbo-fast-api-calls ${CMAKE_CURRENT_LIST_DIR}/run-wasi.mjs)
