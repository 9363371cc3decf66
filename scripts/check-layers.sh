#!/bin/sh
# Checks that folders depend downwards only: scripts/check-layers.sh [ROOT]
#
# A folder of src/ may include itself and those on lower lines of the table below. A public header belongs to
# the folder that its name starts with, or else to base. Programs may include public headers and nothing of src/.
# The playground may also include the tool's headers, for its readers and its rasteriser.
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

find . -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.inc' \) ! -path './build*' ! -path './tests/*' \
    ! -path './web/node_modules/*' |
    sed 's|^\./||' | sort | LAYERS=$layers awk '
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
    count = split(folder " " top_folder(file) "/ include/ src/ ./ cli/", roots, " ")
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
            (top_folder(file) == "web" && top_folder(included) == "cli")
    return from == to || (to in depth && depth[to] > depth[from])
}

function complain(message) {
    print message
    faults++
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
    if (NR == 0)
        complain("no source files were found")
    if (!faults)
        print "The " NR " files depend downwards only."
    exit faults > 0
}'
