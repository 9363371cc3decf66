#!/bin/sh
# Runs a program on ranks of this machine alone, however few cores it has: scripts/run-ranks.sh COUNT PROGRAM...
#
# The settings are Open MPI's. They keep it to shared memory and the loopback interface, and have waiting ranks
# give up their core.
set -eu
if [ "$(uname)" = Linux ]; then loopback=lo; else loopback=lo0; fi
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=$loopback
export OMPI_MCA_btl_vader_single_copy_mechanism=none # Containers forbid the others.
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
exec mpiexec -n "$@"
