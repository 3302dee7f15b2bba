# It carries its own copy of the team's votes, which libsheaf does not export.
add_library(sheaf_mpi SHARED devices.c fortran.c team.c world.c ../core/team.c)
add_library(Sheaf::mpi ALIAS sheaf_mpi)
target_link_libraries(sheaf_mpi PUBLIC sheaf MPI::MPI_C PRIVATE sheaf_services)
target_link_options(sheaf_mpi PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(sheaf_mpi PROPERTIES EXPORT_NAME mpi)
install(TARGETS sheaf_mpi EXPORT SheafTargets)
