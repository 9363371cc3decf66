#!/bin/sh
# Holds the table of docs/filters.md to what the library does, and to the calls in its headers:
#
#     test_filter_table.sh FILTER_FIELDS    the program of filter_fields.c
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C

# A line for each call and each cell of its row that is not empty.
tr -d '` ' <"$root/docs/filters.md" | awk -F '|' '
    $2 == "Calls" { split($0, fields, "|") }
    $2 ~ /^vcn_/ {
        for (call = split($2, calls, ","); call > 0; call--)
            for (column = 3; column < NF; column++)
                if ($column != "")
                    print calls[call], fields[column]
    }' | sort >"$work/stated"

echo "Fields that the page states (<) or that the library honours (>), but not both:"
"$1" >"$work/honoured"
sort "$work/honoured" | diff "$work/stated" -

echo "Calls that are in the table (<) or take a filter (>), but not both:"
cut -d ' ' -f 1 "$work/stated" | uniq >"$work/calls"
sed 's,//.*,,' "$root"/include/vicinal/*.h | tr -d '\n' | tr ';' '\n' |
    sed -n 's/.*\(vcn_[a-z0-9_]*\)(.*const vcn_filter \*filter[,)].*/\1/p' | sort | diff "$work/calls" -
