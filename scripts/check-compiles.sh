#!/bin/sh
# Compiles the library for systems that nothing here can run: scripts/check-compiles.sh FOLDER [PLATFORM]...
#
# The platforms are freebsd, macos and clang-cl. Each is built by the project's own CMake files with Debian's clang,
# without optimisation and with warnings as errors. The systems' headers are those that Zig ships.
set -eu
cd "$(dirname "$0")/.."
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- freebsd macos clang-cl
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$*" >&2
    exit 1
}

scripts/need-packages.sh cmake ninja-build clang lld llvm
tools=$(dirname "$(readlink -f "$(command -v clang)")")

# Debian has no Zig.
zig=${ZIG:-$out/zig/bin/zig}
if [ ! -x "$zig" ]; then
    scripts/need-conda.sh "$out/zig" zig=0.15 || fail "Or set ZIG to the zig command of Zig 0.15."
fi
# Zig may name its folder relative to this one.
libc=$(cd "$("$zig" env | sed -n 's/.*lib_dir[" :=]*"\([^"]*\)".*/\1/p')/libc" && pwd)
headers=$libc/include

# build PLATFORM FLAGS [OPTION]...
build() {
    folder=$out/$1 flags=$2
    shift 2
    cmake -S . -B "$folder" -G Ninja --no-warn-unused-cli -DCMAKE_BUILD_TYPE=None -DVICINAL_WERROR=ON \
        -DVICINAL_INSTALL=OFF -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_FLAGS="$flags" "$@" >/dev/null
    cmake --build "$folder" --parallel "$jobs" --target vicinal -- --quiet
}

# require_kernels SYMBOLS 'WANTED SETS' 'UNWANTED|SETS'
require_kernels() {
    for set in $2; do
        grep -q "vcni_mesh_kernels_$set\$" "$1" || fail "$1 lacks the kernels for $set."
    done
    if grep -E "_($3)\$" "$1"; then fail "$1 has kernels of another processor."; fi
}

check_freebsd() {
    build freebsd "-nostdlibinc -isystem $headers/aarch64-freebsd-none -isystem $headers/generic-freebsd \
        -D__FreeBSD_version=1400000" -DCMAKE_SYSTEM_NAME=FreeBSD -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=aarch64-unknown-freebsd14
    "$tools/llvm-nm" --quiet --defined-only "$out/freebsd/libvicinal.a" >"$out/freebsd/symbols"
    require_kernels "$out/freebsd/symbols" "scalar neon" "sse2|avx2|avx512"
}

check_macos() {
    mkdir -p "$out/macos/sdk/usr/lib" "$out/macos/bin"
    ln -sfn "$headers/any-macos-any" "$out/macos/sdk/usr/include"
    ln -sf "$libc/darwin/libSystem.tbd" "$out/macos/sdk/usr/lib"
    ln -sf "$tools/llvm-lipo" "$out/macos/bin/lipo"
    # Apple's math.h uses a type that clang 14 lacks on x86-64.
    build macos "-B$out/macos/bin -D_Float16=float" -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 \
        -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=arm64-apple-macos11 -DCMAKE_OSX_SYSROOT="$out/macos/sdk" \
        -DCMAKE_OSX_ARCHITECTURES='arm64;x86_64' -DCMAKE_INSTALL_NAME_TOOL="$tools/llvm-install-name-tool"
    # Apple's ar would sort the objects' slices into one archive for each processor.
    find "$out/macos/src" -name '*.o' >"$out/macos/objects"
    for processor in arm64 x86_64; do
        # The two undefined symbols are in the compiler's own library.
        "$tools/ld64.lld" -dylib -arch $processor -platform_version macos 11.0 11.0 -syslibroot "$out/macos/sdk" \
            -lSystem -U ___cpu_model -U ___cpu_indicator_init -filelist "$out/macos/objects" -o "$out/macos/$processor"
        "$tools/llvm-nm" --quiet --defined-only "$out/macos/$processor" >"$out/macos/$processor-symbols"
    done
    require_kernels "$out/macos/arm64-symbols" "scalar neon" "sse2|avx2|avx512"
    require_kernels "$out/macos/x86_64-symbols" "scalar sse2 avx2 avx512" neon
}

# Microsoft's headers are not free, so MinGW's stand in. The objects are LLVM bitcode, which names llvm.fmuladd
# wherever the compiler may fuse.
check_clang_cl() {
    mkdir -p "$out/clang-cl"
    cat >"$out/clang-cl/mingw.h" <<'END'
#pragma clang system_header
#include <_mingw.h>
#undef __forceinline
#define _INC_SETJMP
typedef int jmp_buf[64];
END
    build clang-cl "--target=x86_64-pc-windows-msvc -flto -Xclang -fgnuc-version=12 -imsvc $headers/any-windows-any \
        /FI$out/clang-cl/mingw.h" \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_C_COMPILER="$tools/clang-cl" \
        -DCMAKE_AR="$tools/llvm-lib" -DCMAKE_RC_COMPILER="$tools/llvm-rc" -DCMAKE_MT="$tools/llvm-mt"
    grep -q 'llvm\.memcpy' "$out/clang-cl/vicinal.lib" || fail "clang-cl made no bitcode."
    if grep -rl --include='*.obj' 'llvm\.fmuladd' "$out/clang-cl/src"; then fail "clang-cl may fuse in those files."; fi
    "$tools/llvm-nm" --quiet --defined-only "$out/clang-cl/vicinal.lib" >"$out/clang-cl/symbols"
    require_kernels "$out/clang-cl/symbols" "scalar sse2 avx2 avx512" neon
}

for platform in "$@"; do
    echo "== $platform"
    case $platform in
    freebsd) check_freebsd ;;
    macos) check_macos ;;
    clang-cl) check_clang_cl ;;
    *) fail "There is no platform '$platform'." ;;
    esac
done
echo "== Compiled: $*"
