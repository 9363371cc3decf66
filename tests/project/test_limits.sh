#!/bin/sh
# Checks that the numbers in docs/limits.md are those of the constants, and that no public limit is missing.
#
# A row names its constant as `VCN_NAME`, or in a comment as <!-- FOLDER NAME -->.
set -eu
cd "$(dirname "$0")/../.."

find include src cli mpi python \( -name '*.[ch]' -o -name '*.cpp' \) -exec grep -HE '[A-Z]_[A-Z_]+( =)? [(]?[0-9]' {} + | awk '
function stated_number(text,    parts) {
    gsub(/,/, "", text)
    if (match(text, /2\^[0-9]+/))
        return 2 ^ substr(text, RSTART + 2, RLENGTH - 2)
    split(text, parts, " ")
    return parts[1] * (parts[2] in units ? units[parts[2]] : 1)
}

function defined_number(text) {
    return sub(/^(1 << |0x1p)/, "", text) ? 2 ^ (text + 0) : text + 0
}

function complain(message) {
    print "docs/limits.md: " message
    faults++
}

function check(folder, name, stated,    i, count) {
    for (i = 1; i <= source_count; i++) {
        if (index(sources[i], folder "/") != 1 || !match(sources[i], "[ {]" name "( =)? [(]?[0-9]"))
            continue
        count++
        if (defined_number(substr(sources[i], RSTART + RLENGTH - 1)) != stated_number(stated))
            complain("\"" stated "\" differs from " sources[i])
    }
    if (count != 1)
        complain(name " is defined " count + 0 " times in " folder)
    delete unlisted[name]
}

BEGIN { units["million"] = units["MB"] = 1e6; units["GB"] = 1e9; units["MiB"] = 2 ^ 20 }

FILENAME != "docs/limits.md" {
    sources[++source_count] = $0
    if (/^(mpi\/)?include.*#define/ && $2 ~ /MAX/)
        unlisted[$2] = 1
    next
}

/^\|/ {
    split($0, cells, "|")
    if (match($0, /<!-- .* -->/) && split(substr($0, RSTART, RLENGTH), words, " "))
        check(words[2], words[3], cells[3])
    else if (match($0, /`VCN_[A-Z_]+`/))
        check(/`VCN_MPI_/ ? "mpi" : "include", substr($0, RSTART + 1, RLENGTH - 2), cells[3])
}

END {
    for (name in unlisted)
        complain(name " is missing")
    exit faults > 0
}' - docs/limits.md
