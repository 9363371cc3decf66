#!/bin/sh
# Compares the shared library's binary interface with those of the releases: scripts/check-abi.sh FOLDER [record]
#
# tests/abi/VERSION.abi describes a release on x86-64 Linux. New functions and enumerators pass. Any other
# change fails unless VERSION.accepted lists it, which is for fields that take over reserved words.
# With `record`, it writes the description of this version instead.
set -eu
cd "$(dirname "$0")/.."
out=$1
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

scripts/need-packages.sh cmake ninja-build gcc libc6-dev abigail-tools
cmake -S . -B "$out" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-g -fdebug-prefix-map=$PWD=." >/dev/null
cmake --build "$out" --parallel "$jobs" --target vicinal_shared -- --quiet
library=$(readlink -f "$(find "$out" -name libvicinal.so)")
abidw --headers-dir include/vicinal --drop-private-types --exported-interfaces-only --no-corpus-path \
    --no-comp-dir-path --no-show-locs --no-parameter-names --no-elf-needed --out-file "$out/now.abi" "$library"

if [ "${2:-}" = record ]; then
    cp "$out/now.abi" "tests/abi/$(sed -n 's/^#define VCN_VERSION_[A-Z]* //p' include/vicinal/base.h | paste -sd.).abi"
    exit
fi

# abidw takes a private header for a public one of the same name, so it describes some opaque objects too.
opaque=$(sed -n 's/^typedef struct \(vcn_[a-z_]*\) \1;$/\1/p' include/vicinal/*.h | paste -sd'|')
printf '[suppress_type]\nname_regexp = ^(vcni_.*|%s)$\n' "$opaque" >"$out/opaque.ini"

for release in tests/abi/*.abi; do
    accepted=${release%.abi}.accepted
    [ -f "$accepted" ] || accepted=/dev/null
    status=0
    abidiff --no-added-syms --leaf-changes-only --suppressions "$out/opaque.ini" \
 "$release" "$out/now.abi" >"$out/report" || status=$?
    # The two lowest bits of the status say that abidiff itself failed.
    [ $((status & 3)) -eq 0 ] || exit "$status"
    # Its summary counts the new functions too.
    sed -E '/^(Leaf changes|Changed leaf types|Removed\/Changed\/Added .*) summary:/d; /^$/d' "$out/report" >"$out/changes"
    diff -u "$accepted" "$out/changes" || { echo "The binary interface differs from $release." >&2 && exit 1; }
    echo "The binary interface keeps that of $release."
done
