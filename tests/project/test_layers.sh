#!/bin/sh
# Shows that scripts/check-layers.sh accepts and refuses the right includes, on a tree made for the purpose.
set -eu
check=$(dirname "$0")/../../scripts/check-layers.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

write() {
    mkdir -p "$(dirname "$tree/$1")"
    echo "$2" >"$tree/$1"
}

for header in src/base/sort.h src/bvh/node.h src/mesh/mesh.h src/world/world.h cli/table.h bench/world/world.h \
    include/vicinal/tasks.h include/vicinal/world_query.h include/vicinal/vicinal.h; do
    write $header ''
done

# expect VERDICT FILE INCLUDE [OTHER_FILE OTHER_INCLUDE]
expect() {
    write "$2" "#include $3"
    fault="^$2:"
    if [ $# -gt 3 ]; then
        write "$4" "#include $5"
        fault="closes the circle"
    fi
    if report=$("$check" "$tree"); then
        verdict=allowed
    elif echo "$report" | grep -q "$fault"; then
        verdict=refused
    else
        verdict="failing for another reason"
    fi
    rm -f "$tree/$2" "$tree/${4:-$2}"
    if [ "$verdict" != "$1" ]; then
        echo "$2 including $3 should be $1 and is $verdict: $report" >&2
        exit 1
    fi
}

expect allowed src/world/a.c '"world/world.h"'
expect allowed src/world/a.c '"bvh/node.h"'
expect allowed src/world/a.c '<vicinal/world_query.h>'
expect allowed src/base/simd/a.c '"../sort.h"'
expect allowed src/base/a.c '<vicinal/tasks.h>'
expect allowed src/base/a.c '<stdlib.h>'
expect allowed cli/commands/a.c '<vicinal/vicinal.h>'
expect allowed bench/common/a.cpp '"world/world.h"'

expect refused src/bvh/a.c '"world/world.h"'
expect refused src/world/a.h '"mesh/mesh.h"'
expect refused src/base/simd/a.c '"../../bvh/node.h"'
expect refused src/bvh/a.c '<vicinal/world_query.h>'
expect refused src/world/a.c '<vicinal/vicinal.h>'
expect refused src/world/a.c '"../../cli/table.h"'
expect refused src/physics/a.c '<stdlib.h>'
expect refused include/vicinal/world.h '"base/sort.h"'
expect refused include/vicinal/geometry.h '<vicinal/world_query.h>'
expect refused cli/a.c '"world/world.h"'
expect refused examples/a.c '"../src/base/sort.h"'
expect refused bench/a.cpp '<base/sort.h>'

write cli/shell/memory.h ''
write cli/models/model.h ''
expect refused src/bvh/a.h '"bvh/b.h"' src/bvh/b.h '"bvh/a.h"'
expect refused src/world/a.h '"world/b.h"' src/world/b.h '"world/a.h"'
expect refused src/bvh/a.h '"bvh/node.h"' src/bvh/node.c '"bvh/a.h"'
expect refused cli/shell/a.c '"models/model.h"' cli/models/a.c '"shell/memory.h"'
expect allowed src/bvh/a.h '"bvh/node.h"' src/bvh/b.c '"bvh/a.h"'
expect allowed src/world/a.h '"world/world.h"' src/world/world.c '"world/a.h"'
expect allowed cli/shell/a.c '"table.h"' cli/models/a.c '"shell/memory.h"'
