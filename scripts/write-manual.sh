#!/bin/sh
# Prints the manual page, made from the tool's own help: scripts/write-manual.sh TOOL YYYY-MM-DD
set -eu
tool=$1 date=$2

# describe [COMMAND]...: that command's help as roff, then that of each command which it lists.
describe() (
    help=$("$tool" "$@" --help)
    printf '%s\n' "$help" | awk -v command="$*" -f "$(dirname "$0")/help-to-roff.awk"
    if [ $# -eq 0 ]; then echo '.SH COMMANDS'; fi
    for name in $(printf '%s\n' "$help" | sed -n '/^Commands:$/,/^$/s/^  \([^ ]*\).*/\1/p'); do
        describe "$@" "$name"
    done
)

version=$("$tool" --version)
cat <<END
.TH VICINAL 1 $date "${version% (*}" "User Commands"
.nh
.ad l
.SH NAME
vicinal \\- find what touches what, and what is near
END
describe
cat <<'END'
.SH EXIT STATUS
0 when done, 1 after bad input or a failure, and 2 after wrong usage. 3 when a change is in an index, but the disk
did not confirm it.
.SH SEE ALSO
.I share/doc/vicinal/cli.md
under the same prefix leads to the rules for tables and models, the precision and the limits.
END
