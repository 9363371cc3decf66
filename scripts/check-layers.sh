#!/bin/sh
# Checks that folders depend downwards only: scripts/check-layers.sh [ROOT]
#
# A folder of src/ may include itself and those on lower lines of the table below. A public header belongs to
# the folder that its name starts with, or else to base. Programs may include public headers and nothing of src/.
# The playground may also include the tool's headers, for its readers and its rasteriser, and the examples' solver.
#
# Nor may includes outside bench/ go in a circle: between folders that lie side by side, or between modules, which are
# a header and the source file of its name. Within the folders that `knotted` names, only headers are held to that.
set -eu
cd "${1:-$(dirname "$0")/..}"

layers='
view
collision
mesh world index particles
bvh
batch
geometry
base'
knotted='^src/(collision|world)/'

find . -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.inc' \) ! -path './build*' ! -path './tests/*' \
    ! -path './web/node_modules/*' |
    sed 's|^\./||' | sort | LAYERS=$layers awk -v knotted="$knotted" '
function without_dots(path) {
    while (sub(/\/\.\//, "/", path) || sub(/[^\/.]+\/\.\.\//, "", path)) {}
    return path
}

function top_folder(path) {
    return substr(path, 1, index(path, "/") - 1)
}

# The file of the project that an include names, or "".
function resolve(file, name,    folder, roots, count, i, path) {
    folder = file
    sub(/[^\/]*$/, "", folder)
    count = split(folder " " top_folder(file) "/ include/ src/ ./ cli/ examples/", roots, " ")
    for (i = 1; i <= count; i++) {
        path = without_dots(roots[i] name)
        sub(/^\.\//, "", path)
        if (path in is_file)
            return path
    }
    return ""
}

# The layer of a file of the library, "all" for the header that includes every other, or "" outside the library.
function layer_of(path,    parts) {
    split(path, parts, "/")
    if (parts[1] == "src")
        return parts[2]
    if (parts[1] != "include")
        return ""
    if (parts[3] == "vicinal.h")
        return "all"
    sub(/[_.].*/, "", parts[3])
    return parts[3] in depth ? parts[3] : "base"
}

function is_allowed(file, included,    from, to) {
    from = layer_of(file)
    to = layer_of(included)
    if (top_folder(included) == "src" && top_folder(file) != "src")
        return 0
    if (from == "")
        return to != "" || top_folder(included) == top_folder(file) ||
            (top_folder(file) == "web" && top_folder(included) ~ /^(cli|examples)$/)
    return from == to || (to in depth && depth[to] > depth[from])
}

function complain(message) {
    print message
    faults++
}

function add_edge(from, to, where) {
    if (from == to || (from, to) in place_of)
        return
    place_of[from, to] = where
    if (!(from in edge_count))
        nodes[++node_count] = from
    edges[from, ++edge_count[from]] = to
}

function module_of(path) {
    if (path !~ knotted)
        sub(/\.[a-z]+$/, "", path)
    return path
}

function note_include(file, included, where,    from, to, from_count, to_count, shared, i) {
    add_edge(module_of(file), module_of(included), where)
    from_count = split(file, from, "/")
    to_count = split(included, to, "/")
    for (i = 1; i < from_count && i < to_count && from[i] == to[i]; i++)
        shared = shared from[i] "/"
    if (i < from_count && i < to_count && shared !~ knotted)
        add_edge(shared from[i] "/", shared to[i] "/", where)
}

# Depth first. `path` holds the nodes on the way to this one.
function find_circles(node, path,    i, to) {
    state[node] = "open"
    path = path " " node " ->"
    for (i = 1; i <= edge_count[node]; i++) {
        to = edges[node, i]
        if (state[to] == "open")
            complain(place_of[node, to] ": closes the circle" substr(path, index(path, " " to " ")) " " to)
        else if (state[to] == "")
            find_circles(to, path)
    }
    state[node] = "done"
}

function check(file,    line, number, included) {
    if (layer_of(file) != "" && !(layer_of(file) in depth))
        return complain(file ": its folder is not in the table of scripts/check-layers.sh")
    while ((getline line < file) > 0) {
        number++
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*["<]/, "", line))
            continue
        sub(/[">].*/, "", line)
        included = resolve(file, line)
        if (included != "" && !is_allowed(file, included))
            complain(file ":" number ": must not include " included)
        else if (included != "" && top_folder(file) != "bench")
            note_include(file, included, file ":" number)
    }
    close(file)
}

{ is_file[files[NR] = $0] = 1 }

END {
    depth["all"] = 0
    row_count = split(ENVIRON["LAYERS"], rows, "\n")
    for (row = 1; row <= row_count; row++)
        for (i = split(rows[row], names, " "); i > 0; i--)
            depth[names[i]] = row
    for (i = 1; i <= NR; i++)
        check(files[i])
    for (i = 1; i <= node_count; i++)
        if (state[nodes[i]] == "")
            find_circles(nodes[i], "")
    if (NR == 0)
        complain("no source files were found")
    if (!faults)
        print "The " NR " files depend downwards only."
    exit faults > 0
}'
