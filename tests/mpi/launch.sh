#!/bin/sh
# launch.sh RANKS COMMAND...: runs a test under Open MPI on this machine alone, also as root, in a container,
# and with more ranks than cores. MPIEXEC names the launcher.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_coll=^hcoll,ucc ASAN_OPTIONS=detect_leaks=0 # Open MPI keeps memory to the end
exec "${MPIEXEC:-mpirun}" --bind-to none -n "$@"
