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
    if ! "$(dirname "$0")/need-conda.sh" "$folder/packages" ifcopenshell; then
        echo "Or put IfcConvert on the PATH." >&2
        exit 1
    fi
    # Alone, so that the Python and the other programs that come with it stay off the PATH.
    mkdir -p "$folder/bin"
    ln -sf ../packages/bin/IfcConvert "$folder/bin"
fi
echo "$folder/bin"
