# It carries its own copy of the team's votes, which libsheaf does not export.
add_library(sheaf_mpi SHARED devices.c team.c world.c ../core/team.c)
target_link_libraries(sheaf_mpi PUBLIC sheaf MPI::MPI_C PRIVATE sheaf_services)
target_link_options(sheaf_mpi PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(sheaf_mpi PROPERTIES SOVERSION 0 INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS sheaf_mpi)
