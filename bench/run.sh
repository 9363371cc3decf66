#!/bin/sh
# Fetches the peers, builds and runs a benchmark suite, or all: bench/run.sh [SUITE [ARGUMENT]...]
#
# Each suite prints a table and writes build/bench/SUITE.csv. The arguments go to the suite's program.
set -eu
cd "$(dirname "$0")/.."

out=build/bench
peers=$PWD/$out/peers

# Sets the Debian and conda-forge packages that hold a suite's peers, and the Debian packages of its data.
choose_packages() {
    case $1 in
    world) debian="libbullet-dev" conda="jolt-physics=5.5" data="" ;;
    contacts) debian="libbox2d-dev libfcl-dev" conda="jolt-physics=5.5" data="freedoom" ;;
    mesh) debian="" conda="embree=4.4" data="glmark2-data occt-misc" ;;
    collision) debian="libfcl-dev" conda="embree=4.4 jolt-physics=5.5" data="glmark2-data occt-misc" ;;
    index)
        debian="libboost-dev libiitii-dev libnanoflann-dev libspatialindex-dev libsqlite3-dev" conda=""
        data="bedtools-test libcgal-demo libtimezonemap-data python-cartopy-data"
        ;;
    particles) debian="lammps" conda="lammps=2025.*=cpu*nompi*" data="" ;;
    view) debian="" conda="" data="glmark2-data" ;;
    tool) debian=$(make --silent --no-print-directory list-tool-packages) conda="" data="" ;;
    distributed) debian="libopenmpi-dev libtrilinos-zoltan-dev openmpi-bin" conda="" data="" ;;
    scale) debian="" conda="" data="" ;;
    *)
        echo "There is no suite called '$1'. The suites are: $all_suites" >&2
        exit 2
        ;;
    esac
}
all_suites="world contacts mesh collision index view particles distributed tool scale python"

# It races the package, which a Python of its own runs beside the peers.
run_python_suite() {
    make --no-print-directory python BUILD=$out PYTHON_PEERS="freud igl matscipy" CMAKE_FLAGS=--log-level=WARNING
    PYTHONPATH=$out/python-site OPENBLAS_NUM_THREADS=1 IGL_NUM_THREADS=1 \
        "$(scripts/need-python.sh $out/python-env)" -B bench/python/race.py --csv $out/python.csv "$@"
}

run_suite() {
    name=$1
    shift
    if [ "$name" = python ]; then
        run_python_suite "$@"
        return
    fi
    choose_packages "$name"
    # shellcheck disable=SC2086 # One word per package.
    scripts/need-packages.sh cmake gcc g++ make libc6-dev $debian
    prefix=$peers
    if [ "$name" = particles ]; then
        # LAMMPS brings many libraries, which the build must not find.
        prefix=$PWD/$out/lammps
        set -- --lammps "$(command -v lmp)" --lammps "$prefix/bin/lmp" "$@"
    fi
    # shellcheck disable=SC2086
    if ! scripts/need-conda.sh "$prefix" $conda; then
        echo "Or see bench/README.md to run without these peers." >&2
        exit 1
    fi
    # shellcheck disable=SC2086
    [ -z "$data" ] || scripts/fetch-data.sh $data
    if [ "$name" = tool ]; then with_tool=ON; else with_tool=OFF; fi
    if [ "$name" = distributed ]; then with_mpi=ON; else with_mpi=OFF; fi
    cmake -S . -B $out --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DVICINAL_BENCH=ON -DVICINAL_TOOL=$with_tool \
        -DVICINAL_MPI=$with_mpi -DVICINAL_BENCH_FCL=ON -DVICINAL_BENCH_INDEX_PEERS=ON -DCMAKE_PREFIX_PATH="$peers" >/dev/null
    cmake --build $out --target "bench_$name" --parallel "${JOBS:-$(getconf _NPROCESSORS_ONLN)}"
    # The library asks for huge pages itself, so malloc gives them to the peers too. The tool runs as users run it.
    if [ "$name" = tool ]; then huge_pages=0; else huge_pages=1; fi
    GLIBC_TUNABLES=glibc.malloc.hugetlb=$huge_pages "$out/bench_$name" --csv "$out/$name.csv" "$@"
}

if [ $# -gt 0 ]; then
    run_suite "$@"
else
    for suite in $all_suites; do
        run_suite "$suite"
    done
fi
