#!/bin/sh
# Tests the library on other platforms: scripts/test-ports.sh FOLDER [PLATFORM]...
#
# Each platform is built in FOLDER/PLATFORM and plays the seeded run. Then each loads the files that the others
# saved, and the cross builds run the library's tests. docs/platforms.md describes them.
# With QUICK=1 each plays one pass, on its best instruction set, and the saved files are only compared.
set -eu
cd "$(dirname "$0")/.."
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- gcc clang aarch64-linux x86_64-windows wasm32-wasi
platforms=$*
is_quick=${QUICK:-}
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
export VICINAL_TEST_ROUNDS="${VICINAL_TEST_ROUNDS:-0.1}"
export WINEPREFIX="$out/wine" WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d # No debugger waits after a crash.

packages_of() {
    case $1 in
    gcc | clang) echo "$1" libc6-dev libcmocka-dev ;;
    aarch64-linux) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    x86_64-windows) echo gcc-mingw-w64-x86-64-win32 wine wine64 ;;
    wasm32-wasi) echo clang lld llvm wasi-libc libclang-rt-dev-wasm32 nodejs ;;
    *) echo "There is no platform '$1'." >&2 && return 1 ;;
    esac
}

others_than() {
    echo "$platforms" | tr ' ' '\n' | grep -vx "$1" || true
}

is_cross() {
    [ -f "cmake/toolchains/$1.cmake" ]
}

configure() {
    compiler=-DCMAKE_C_COMPILER=$1
    if is_cross "$1"; then compiler=-DCMAKE_TOOLCHAIN_FILE=$PWD/cmake/toolchains/$1.cmake; fi
    others=-DVICINAL_OTHER_PLATFORMS=$(others_than "$1" | paste -sd';')
    if [ -n "$is_quick" ]; then others=-UVICINAL_OTHER_PLATFORMS; fi
    cmake -S . -B "$out/$1" -G Ninja --log-level=WARNING "$compiler" \
        -DCMAKE_C_FLAGS_RELEASE="${OPTIMISATION:--O2}" -DVICINAL_TESTS=ON -DVICINAL_WERROR=ON \
        "$others"
}

build() {
    cmake --build "$out/$1" --parallel "$jobs" --target "$2" -- --quiet
}

# Left to itself, Wine would start and stop its server for each test.
start_wine() {
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill' EXIT
    wineserver --persistent
    wineboot --init >"$out/wineboot.log" 2>&1
}

run_tests() {
    folder=$out/$1
    shift
    ctest --test-dir "$folder" --parallel "$jobs" --timeout 900 --output-on-failure --no-tests=error "$@"
}

for platform in $platforms; do
    echo "== $platform: the seeded run"
    packages=$(packages_of "$platform")
    # shellcheck disable=SC2086 # One word per package.
    scripts/need-packages.sh cmake ninja-build $packages
    configure "$platform"
    build "$platform" seeded_run
    if [ "$platform" = x86_64-windows ]; then start_wine; fi
    run_tests "$platform" -R seeded_run_gives
done

for platform in $platforms; do
    echo "== $platform: the files of the others"
    for other in $(others_than "$platform"); do
        diff -r "$out/$platform/tests/ports/saved" "$out/$other/tests/ports/saved"
        cmake -E copy_directory "$out/$other/tests/ports/saved" "$out/$platform/tests/ports/from-$other"
    done
    [ $# -eq 1 ] || [ -n "$is_quick" ] || run_tests "$platform" -R seeded_run_loads
done

# `make test` runs these natively.
for platform in $platforms; do
    if ! is_cross "$platform" || [ -n "$is_quick" ]; then continue; fi
    echo "== $platform: the library's tests"
    build "$platform" all
    run_tests "$platform" -E seeded_run
done
echo "== Passed: $platforms"
