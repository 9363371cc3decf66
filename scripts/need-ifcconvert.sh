#!/bin/sh
# Makes sure that IfcConvert is there, and prints the folder that has it: scripts/need-ifcconvert.sh FOLDER
#
# Debian has no package of it. Unless it is on the PATH, it comes from conda-forge into FOLDER.
set -eu

if found=$(command -v IfcConvert); then
    dirname "$found"
    exit 0
fi
mkdir -p "$1"
folder=$(cd "$1" && pwd)
if [ ! -x "$folder/bin/IfcConvert" ]; then
    if ! command -v micromamba >/dev/null 2>&1; then
        echo "IfcConvert comes from conda-forge, and micromamba is needed to fetch it." >&2
        echo "Install micromamba, or put IfcConvert on the PATH, and run this again." >&2
        exit 1
    fi
    echo "Fetching IfcConvert from conda-forge into $1" >&2
    micromamba create --yes --quiet --prefix "$folder/packages" --override-channels --channel conda-forge \
        ifcopenshell >&2
    # Alone, so that the Python and the other programs that come with it stay off the PATH.
    mkdir -p "$folder/bin"
    ln -sf ../packages/bin/IfcConvert "$folder/bin"
fi
echo "$folder/bin"
