#!/bin/sh
# Installs a build, moves it, and builds the first program of docs/distributed.md with that page's snippets:
# test_installed.sh BUILD_FOLDER
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CFLAGS CXXFLAGS DESTDIR MAKEFLAGS

cmake --install "$1" --prefix "$work/staged" >/dev/null
mv "$work/staged" "$work/prefix"
cd "$work"
mkdir blocks
awk -v folder=blocks -f "$checkout/tests/docs/split_page.awk" "$checkout/docs/distributed.md" >/dev/null
cp blocks/a-first-program app.c

expect_program() {
    "$checkout/scripts/run-ranks.sh" 3 "$1" | sort | diff blocks/a-first-program-2 -
}

# by_find_package LANGUAGE SOURCE SHARED
by_find_package() {
    mkdir "$1"
    cp app.c "$1/$2"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' "project(app $1)" "add_executable(app $2)" |
        cat - blocks/find-package >"$1/CMakeLists.txt"
    cmake -S "$1" -B "$1/out" -DCMAKE_PREFIX_PATH="$work/prefix" -DBUILD_SHARED_LIBS="$3" --log-level=WARNING
    cmake --build "$1/out"
    expect_program "$1/out/app"
}

by_find_package C app.c OFF
by_find_package CXX app.cpp ON

library=$(find "$work/prefix" -name libvicinal_mpi.a)
export PKG_CONFIG_PATH="${library%/*}/pkgconfig" LD_LIBRARY_PATH="${library%/*}"
sh -e blocks/pkg-config
expect_program ./app

echo "Symbols that could clash with a program's own:"
! nm --defined-only --extern-only "$library" | awk 'NF == 3 && $3 !~ /^(vcni?_mpi_|__)/' | grep .
