#!/bin/sh
# Runs the examples on several numbers of ranks: test_examples.sh FOLDER_OF_PROGRAMS
set -eu
run_ranks=$(dirname "$0")/../../scripts/run-ranks.sh
programs=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The liquid's energies are those of the example without MPI, to the last printed digit but one.
"$programs/lennard_jones" 5 120 >"$work/expected"
for ranks in 1 2 3 8; do
    "$run_ranks" $ranks "$programs/mpi_lennard_jones" 5 120 >"$work/found"
    paste -d , "$work/found" "$work/expected" | awk -F , -v ranks=$ranks '
        NR > 1 && ($1 != $5 || ($3 - $7) ^ 2 > 4e-14 || ($4 - $8) ^ 2 > 4e-14) {
            print "On " ranks " ranks the energies differ: " $0
            is_wrong = 1
        }
        END { exit is_wrong || NR != 5 }'
done

# The grains' events add up to their contacts. Until rounding has grown, any ranks give the same counts.
"$run_ranks" 1 "$programs/mpi_grains" 10 400 >"$work/expected"
"$run_ranks" 8 "$programs/mpi_grains" 10 400 >"$work/found"
cat "$work/found"
[ "$(head -n 2 "$work/found" | cut -d , -f 1-5)" = "$(head -n 2 "$work/expected" | cut -d , -f 1-5)" ]
awk -F , 'NR > 1 && $3 != $4 - $5 { is_wrong = 1 } END { exit is_wrong || !($2 == 1440 && $3 > 500 && $6 < 1.4 && $7 > 0) }' \
    "$work/found"
