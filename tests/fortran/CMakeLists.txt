if(NOT TARGET sheaf_fortran)
    add_test(NAME fortran COMMAND sh -c "echo 'This build has no Fortran.'; exit 77")
    set_tests_properties(fortran PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()

# gfortran takes the outputs that a call may leave as they are for inputs.
add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-O0;-fcheck=bounds;-Wno-maybe-uninitialized>")
add_library(fortran_harness STATIC harness.f90)
target_link_libraries(fortran_harness PUBLIC sheaf_fortran)

generate_from_description(${Python3_EXECUTABLE} layouts.py ${CMAKE_CURRENT_BINARY_DIR} facts.c layouts.f90)
add_executable(sheaf-fortran-tests descriptors.f90 facts.c kinds.F90 layouts.f90 main.f90 misuse.f90)
target_link_libraries(sheaf-fortran-tests PRIVATE fortran_harness)
foreach(device cpu cuda)
    add_test(NAME fortran-${device} COMMAND sheaf-fortran-tests)
    set_tests_properties(fortran-${device} PROPERTIES ENVIRONMENT SHEAF_TEST_DEVICE=${device} SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME fortran-coverage
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/coverage.sh ${CMAKE_Fortran_COMPILER}
                 $<TARGET_PROPERTY:sheaf_fortran,Fortran_MODULE_DIRECTORY> $<TARGET_FILE:sheaf>
                 $<$<TARGET_EXISTS:sheaf_mpi>:${PROJECT_BINARY_DIR}/libsheaf_mpi.so> COMMAND_EXPAND_LISTS)

if(TARGET sheaf_mpi)
    find_package(MPI QUIET COMPONENTS Fortran)
endif()
if(MPI_Fortran_HAVE_F90_MODULE AND TARGET sheaf_mpi)
    add_executable(sheaf-mpi-fortran-tests mpi.f90)
    target_link_libraries(sheaf-mpi-fortran-tests PRIVATE fortran_harness MPI::MPI_Fortran)
    add_test(NAME fortran-mpi
             COMMAND ${PROJECT_SOURCE_DIR}/tests/mpi/launch.sh 2 $<TARGET_FILE:sheaf-mpi-fortran-tests>)
    set(environment MPIEXEC=${MPIEXEC_EXECUTABLE} SHEAF_TEST_DEVICE=cpu)
    if(SHEAF_SANITIZE) # its dlopen ignores the caller's search path
        list(APPEND environment LD_LIBRARY_PATH=${PROJECT_BINARY_DIR})
    endif()
    set_tests_properties(fortran-mpi PROPERTIES TIMEOUT 300 PROCESSORS 2 SKIP_RETURN_CODE 77
                         ENVIRONMENT "${environment}")
else()
    add_test(NAME fortran-mpi COMMAND sh -c "echo 'This build has no MPI for Fortran.'; exit 77")
    set_tests_properties(fortran-mpi PROPERTIES SKIP_RETURN_CODE 77)
endif()
