#!/bin/sh
# Makes sure of a Python that can build and test the package, and prints its path:
# scripts/need-python.sh FOLDER [PACKAGE]...
#
# Debian has no nanobind, so it comes from conda-forge into FOLDER, with the PACKAGEs too.
# VICINAL_PYTHON names a Python to use instead, which has the same from pip.
set -eu

if [ -n "${VICINAL_PYTHON:-}" ]; then
    command -v "$VICINAL_PYTHON"
    exit
fi
folder=$1
shift
# With fixed versions of the checkers, whose new releases find new faults.
if ! "$(dirname "$0")/need-conda.sh" "$folder" python=3.12 nanobind=2 numpy scipy ase shapely trimesh rtree \
    matplotlib-base pytest hypothesis ruff=0.16 mypy=1.20 "$@"; then
    echo "Or set VICINAL_PYTHON to a Python that has these packages." >&2
    exit 1
fi
echo "$(cd "$folder" && pwd)/bin/python"
