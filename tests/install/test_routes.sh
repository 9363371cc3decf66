#!/usr/bin/env bash
# Builds and runs a program outside the checkout by each route of docs/install.md, with that page's snippets:
# test_routes.sh BUILD_FOLDER, after `make package`.
#
# The library is compiled twice, unoptimised: for FetchContent, and for add_subdirectory on the source archive.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
version=$("$build/vicinal" --version | cut -d ' ' -f 2)
soname=libvicinal.so.1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CFLAGS CXXFLAGS CMAKE_BUILD_TYPE DESTDIR MAKEFLAGS "${!GIT_@}"

fail() {
    echo "$*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log")"$'\n'"Failed: $*"
}

# snippet HEADING: the first block of code below it.
snippet() {
    awk -v heading="$1" '$0 ~ "^#+ " heading "$" { found = 1 } found && /^```/ { if (inside++) exit; next } inside' \
        "$checkout/docs/install.md"
}

# enter NAME: a new folder with the program in it.
enter() {
    echo "$SECONDS s: $1"
    mkdir "$work/$1"
    cd "$work/$1"
    cp "$checkout/tests/install/app.c" .
}

# expect_program PROGRAM static|shared
expect_program() {
    local printed linkage=static
    printed=$("$1") || fail "$PWD/$1 failed"
    [ "$printed" = "$version: 0 meets 2" ] || fail "$PWD/$1 printed: $printed"
    if [[ $(readelf --dynamic "$1") == *"[$soname]"* ]]; then linkage=shared; fi
    [ $linkage = "$2" ] || fail "$PWD/$1 uses the $linkage library, not the $2 one"
}

# configure_parent C|CXX HEADING [OPTION]...: first without the snippet, to have a cache to compare with.
configure_parent() {
    local language=$1 heading=$2 source=app.c
    shift 2
    if [ "$language" = CXX ]; then source=app.cpp && mv app.c $source; fi
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' "project(app $language)" "add_executable(app $source)" \
        >CMakeLists.txt
    quietly cmake -B out -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
    sort out/CMakeCache.txt >cache_before
    grep '"command".* -o CMakeFiles/app.dir' out/compile_commands.json >command_before
    snippet "$heading" >>CMakeLists.txt
    quietly cmake out
}

# by_find_package NAME PREFIX C|CXX static|shared
by_find_package() {
    enter "$1"
    configure_parent "$3" find_package -DCMAKE_PREFIX_PATH="$2" -DBUILD_SHARED_LIBS="$([ "$4" = shared ] && echo ON)"
    grep -q "^vicinal_DIR:PATH=$2/" out/CMakeCache.txt || fail "find_package took another copy than that in $2"
    quietly cmake --build out
    expect_program out/app "$4"
}

# by_pkg_config NAME PREFIX static|shared
by_pkg_config() (
    enter "$1"
    PKG_CONFIG_LIBDIR=$(dirname "$(find "$2" -name vicinal.pc)")
    export PKG_CONFIG_LIBDIR PKG_CONFIG_PATH='' LD_LIBRARY_PATH=$PKG_CONFIG_LIBDIR/..
    pkg-config --exact-version="$version" vicinal || fail "vicinal.pc has another version than $version"
    sh -ec "$(snippet "${3^}")"
    expect_program ./app "$3"
)

expect_parent_left_alone() {
    # CMake's own entries for finding a C compiler, threads and git, and for counting folders.
    local allowed='^($|//|VICINAL_|vicinal_|FETCHCONTENT_|GIT_EXECUTABLE|FIND_PACKAGE_MESSAGE_DETAILS_'
    allowed+='|CMAKE_HAVE_LIBC_PTHREAD|CMAKE_NUMBER_OF_MAKEFILES)'
    if ! grep -q '^CMAKE_C_COMPILER:' cache_before; then allowed+='|^CMAKE_C_'; fi
    diff <(grep -Ev "$allowed" cache_before) <(sort out/CMakeCache.txt | grep -Ev "$allowed") ||
        fail "The parent's cache changed"
    grep '"command".* -o CMakeFiles/app.dir' out/compile_commands.json | sed 's| -I[^ ]*/include | |' |
        diff -w command_before - || fail "The parent's flags changed"
    ! grep '"file"' out/compile_commands.json | grep -Ev '/vicinal(-src)?/src/|/app\.(dir/|c)' ||
        fail "More than the library is compiled"
    quietly cmake --install out --prefix "$PWD/installed"
    [ ! -e installed ] || fail "The parent installs files that it did not ask for"
}

test_installed_tree() {
    local prefix=$work/moved
    quietly make -C "$checkout" install BUILD="$build" PREFIX=/opt/vicinal DESTDIR="$work/stage"
    mv "$work/stage/opt/vicinal" "$prefix"
    diff -r "$checkout/include" "$prefix/include"
    "$checkout/tests/project/test_exports.sh" "$(find "$prefix" -name "$soname")" "$prefix/include" cc >"$work/log" ||
        fail "$(cat "$work/log")"
    "$checkout/tests/install/test_manual.sh" "$prefix/bin/vicinal" "$prefix/share/man/man1/vicinal.1"
    by_find_package find_package_static_from_cpp "$prefix" CXX static
    by_find_package find_package_shared "$prefix" C shared
    by_pkg_config pkg_config_static "$prefix" static
    by_pkg_config pkg_config_shared "$prefix" shared
}

test_deb() {
    local deb root=$work/deb depends library
    deb=$build/vicinal_${version}_$(dpkg --print-architecture).deb
    dpkg-deb --extract "$deb" "$root"
    depends=$(dpkg-deb --field "$deb" Depends)
    for library in libc6 libassimp libb64 libcsv libdraco libexpat libjansson libmeshoptimizer libspng libunistring libzip zlib1g; do
        [[ $depends == *$library* ]] || fail "The .deb does not depend on $library: $depends"
    done
    [[ $("$root/usr/bin/vicinal" solid cube | "$root/usr/bin/vicinal" info -) == *1,8,12,true,6,1,* ]] ||
        fail "The tool in the .deb does not work"
    [ -s "$root/usr/share/man/man1/vicinal.1" ] || fail "The .deb has no manual page"
    by_find_package deb_find_package "$root/usr" C static
    by_pkg_config deb_pkg_config "$root/usr" shared
}

unpack_source_archive() {
    tar -xzf "$build/vicinal-$version.tar.gz" -C "$work"
    sources=$work/vicinal-$version
    ! find "$sources" -name CMakeCache.txt -o -name node_modules -o -name .git | grep . ||
        fail "The source archive holds more than sources"
    if [ -e "$checkout/.git" ]; then
        comm -23 <(git -C "$checkout" ls-files | sort -u) <(git -C "$checkout" ls-files --deleted | sort -u) |
            while read -r file; do cmp "$checkout/$file" "$sources/$file"; done
    fi
    # Every file that the tool, the examples and the tests name is there.
    quietly cmake -S "$sources" -B "$work/whole" -G Ninja -DVICINAL_TOOL=ON -DVICINAL_EXAMPLES=ON -DVICINAL_TESTS=ON
}

test_add_subdirectory() {
    enter add_subdirectory_shared_from_cpp_on_the_source_archive
    cp -r "$sources" vicinal
    configure_parent CXX add_subdirectory -DBUILD_SHARED_LIBS=ON
    quietly cmake --build out --parallel "$jobs"
    expect_program out/app shared
    expect_parent_left_alone

    quietly cmake out -DVICINAL_INSTALL=ON
    quietly cmake --install out --prefix "$PWD/installed"
    by_pkg_config installed_by_the_parent "$PWD/installed" shared
}

test_fetch_content() {
    enter fetch_content_static_with_fast_math_and_unity
    git -C "$sources" init --quiet
    git -C "$sources" add --all
    git -C "$sources" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message Sources
    configure_parent C FetchContent -Durl="file://$sources" -Dcommit="$(git -C "$sources" rev-parse HEAD)" \
        -DCMAKE_C_FLAGS=-ffast-math -DCMAKE_UNITY_BUILD=ON
    quietly cmake --build out --parallel "$jobs"
    expect_program out/app static
    expect_parent_left_alone
    ! find out -name 'libvicinal.so*' | grep . || fail "The shared library was built unasked"
}

test_installed_tree
test_deb
unpack_source_archive
test_add_subdirectory
test_fetch_content
echo "$SECONDS s: every route works"
