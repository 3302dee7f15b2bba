if(NOT TARGET sheaf_mpi)
    add_test(NAME mpi COMMAND sh -c "echo 'This build has no MPI.'; exit 77")
    set_tests_properties(mpi PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()

add_executable(sheaf-mpi-tests eigen.c hmatrix.c main.c team.c)
target_link_libraries(sheaf-mpi-tests PRIVATE sheaf_mpi m)
foreach(ranks 1 2 3 4)
    add_test(NAME mpi-${ranks} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launch.sh ${ranks} $<TARGET_FILE:sheaf-mpi-tests>)
    set_tests_properties(mpi-${ranks} PROPERTIES TIMEOUT 600 PROCESSORS ${ranks}
                         ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE};SHEAF_TEST_DEVICE=cpu")
endforeach()
if(NOT SHEAF_SANITIZE) # AddressSanitizer adds a symbol to each variable
    add_test(NAME mpi-exports COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/../exports.sh $<TARGET_FILE:sheaf_mpi>)
endif()
