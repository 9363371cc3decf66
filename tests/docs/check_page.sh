#!/bin/sh
# Tests every block of a page of the docs, and fails on one that it has no way to test.
#
#     check_page.sh ROOT PAGE PROGRAMS    with `vicinal` on the PATH, and the page's programs built in PROGRAMS
#
# c, with main   Runs. If the next block under its heading is `text`, that is its output.
# c, without     Is included by tests/docs/test_PAGE.c, which declares what it needs, runs it and checks it.
# console        Runs, and prints just what is shown. `$ cat FILE` creates the file if it is new.
# sh             Commands with `vicinal` run and succeed. `make`, `cmake` and programs in build/ have tests
#                of their own, so their targets must only exist.
# text           Is no code.
# Any block      After `<!-- from FILE -->`, each of its lines is in that file, which another test runs.
#                After `<!-- run by FILE -->`, that script takes it from the page by its heading.
#
# A page's commands share a folder, in which tests/docs/prepare_PAGE.sh runs first if there is one.
set -u
here=$(cd "$(dirname "$0")" && pwd)
root=$1 page=$2 programs=$3
stem=$(basename "$page" .md)
blocks=$(mktemp -d)
trap 'rm -rf "$blocks"' EXIT
mkdir "$blocks/.work" && cd "$blocks/.work" || exit
status=0 line=1

fail() {
    echo "$page:$line: $*" >&2
    status=1
}

# Puts each command on one line.
join_lines() {
    sed -e :more -e '/\\$/ { N; s/\\\n *//; b more' -e '}' -e '/[|&]$/ { N; s/\n */ /; b more' -e '}' "$1"
}

check_program() {
    "$programs/docs_${stem}_$1" >../.printed || fail "the program fails"
    [ ! -f "../$1.output" ] || diff "../$1.output" ../.printed >&2 || fail "the program prints something else"
}

check_fragment() {
    grep -qs "^#include \"$stem/$1\"" "$root/tests/docs/test_$stem.c" ||
        fail "no test covers this block: include \"$stem/$1\" in tests/docs/test_$stem.c"
}

check_console() {
    join_lines "../$1" >../.shown
    sed -n 's/^\$ //p' ../.shown | while IFS= read -r command; do
        printf '$ %s\n' "$command"
        file=${command#cat }
        if [ "$file" != "$command" ] && [ ! -e "$file" ]; then
            awk -v first="\$ $command" '/^\$ / { is_inside = $0 == first; next } is_inside' ../.shown >"$file"
        fi
        sh -c "$command" </dev/null 2>&1
    done >../.printed
    diff ../.shown ../.printed >&2 || fail "the commands print something else"
}

check_make() {
    for word; do
        case $word in
        -* | *=* | [0-9]*) ;;
        *) grep -q "^$word:" "$root/Makefile" || fail "the Makefile has no target $word" ;;
        esac
    done
}

check_cmake() {
    for target; do
        cat "$root/CMakeLists.txt" "$root"/*/CMakeLists.txt "$root"/tests/*/CMakeLists.txt "$root"/cmake/*.cmake |
            grep -qE "add_(library|executable|custom_target)\(${target}[ )]" || fail "CMake has no target $target"
    done
}

check_sh() {
    join_lines "../$1" | sed -e 's/^ *#.*//' -e 's/  *# .*//' -e 's/^sudo //' -e 's|^build/vicinal |vicinal |' |
        awk '{ gsub(/ && (sudo )?/, "\n") } 1' >../.commands
    while IFS= read -r command; do
        case $command in
        '') ;;
        make | 'make '*) check_make $(echo "${command#make}" | sed 's/"[^"]*"//g') ;;
        'cmake '*) check_cmake $(echo "$command" | grep -o -- '--target [^ ]*' | cut -d ' ' -f 2) ;;
        build/*) check_cmake "$(basename "${command%% *}")" ;;
        'vicinal '* | *'| vicinal '*) sh -c "$command" </dev/null >/dev/null || fail "this fails: $command" ;;
        *) fail "no test covers this command: $command" ;;
        esac
    done <../.commands
}

check_quote() {
    sed 's/^ *//' "../$1" >../.commands
    while IFS= read -r text; do
        grep -qsF -- "$text" "$root/$2" || fail "$2 lacks this line: $text"
    done <../.commands
}

check_delegated() {
    grep -qsF "$page" "$root/$2" && grep -v '^ *#' "$root/$2" | grep -qiw -- "$(echo "$1" | tr - .)" ||
        fail "$2 does not name this page and this block, $1"
}

# Names in the text go stale as easily as those in blocks.
check_names() {
    find "$root"/include "$root"/mpi/include -name '*.h' -exec cat {} + 2>/dev/null | grep -oE '\b(vcn|VCN)_\w+' >../.names
    for found in $(grep -noE '\b(vcn|VCN)_\w+' "$root/$page" | grep -v '_$' |
        awk -F : 'NR == FNR { known[$0]; next } !($2 in known)' ../.names -); do
        line=${found%:*}
        fail "no header has ${found#*:}"
    done
    for found in $(grep -noE '`make [a-z][a-z-]*' "$root/$page" | sed 's/`make //'); do
        line=${found%:*}
        check_make "${found#*:}"
    done
}

[ ! -f "$root/tests/docs/prepare_$stem.sh" ] || sh -e "$root/tests/docs/prepare_$stem.sh" || exit
awk -v folder="$blocks" -f "$here/split_page.awk" "$root/$page" >../.list || exit
while read -r line kind name source; do
    case $kind in
    program | fragment | console | sh | quote | delegated) "check_$kind" "$name" "$source" </dev/null ;;
    text) ;;
    *) fail "no test covers this $kind block; tests/docs/check_page.sh lists the ways" ;;
    esac
done <../.list
check_names
exit $status
