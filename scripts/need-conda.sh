#!/bin/sh
# Makes sure that packages of conda-forge are in a folder: scripts/need-conda.sh FOLDER PACKAGE[=VERSION]...
set -eu

mkdir -p "$(dirname "$1")"
folder=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
shift

for package in "$@"; do
    ls "$folder/conda-meta/${package%%=*}"-[0-9]*.json >/dev/null 2>&1 && continue
    if ! command -v micromamba >/dev/null 2>&1; then
        echo "These come from conda-forge, so install micromamba and run this again: $*" >&2
        exit 1
    fi
    echo "Fetching from conda-forge into $folder: $*" >&2
    if [ -d "$folder/conda-meta" ]; then verb=install; else verb=create; fi
    micromamba $verb --yes --quiet --no-pyc --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    break
done
