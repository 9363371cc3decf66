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
mkdir -p "$(dirname "$1")"
folder=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
shift
# With fixed versions of the checkers, whose new releases find new faults.
set -- python=3.12 nanobind=2 numpy scipy ase shapely trimesh rtree matplotlib-base pytest hypothesis \
    ruff=0.16 mypy=1.20 "$@"

for package in "$@"; do
    ls "$folder/conda-meta/${package%%=*}"-[0-9]*.json >/dev/null 2>&1 && continue
    if ! command -v micromamba >/dev/null 2>&1; then
        echo "These come from conda-forge, and micromamba is needed to fetch them: $*" >&2
        echo "Install micromamba, or set VICINAL_PYTHON to a Python that has them, and run this again." >&2
        exit 1
    fi
    echo "Fetching from conda-forge into $folder: $*" >&2
    if [ -d "$folder/conda-meta" ]; then verb=install; else verb=create; fi
    micromamba $verb --yes --quiet --no-pyc --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    break
done
echo "$folder/bin/python"
