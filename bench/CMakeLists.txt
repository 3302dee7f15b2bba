# Cases, their operands and their checks.
add_library(bench_support STATIC case.c check.c operations.c problem.c residuals.c sample.c spectra.c
            support.c)
target_link_libraries(bench_support PUBLIC sheaf PkgConfig::OPENBLAS OpenMP::OpenMP_C m)

add_executable(sheaf-demo demo/element.c demo/main.c)
target_link_libraries(sheaf-demo PRIVATE bench_support)

# Clocks, peers, the hardware's limits and the file of results.
add_library(bench_timing STATIC blas_loops.c contest.c csv.c lapack_qr.c lapack_spectral.c limit.c mkl_batch.c
            mkl_compact.c settings.c)
target_link_libraries(bench_timing PUBLIC bench_support ${CMAKE_DL_LIBS})
if(SHEAF_CUDA)
    target_sources(bench_timing PRIVATE cuda/handles.c cuda/peers.c cuda/spectral.c)
    target_link_libraries(bench_timing PRIVATE CUDA::cudart CUDA::cublas CUDA::cusolver)
else()
    target_sources(bench_timing PRIVATE gpu_absent.c)
endif()

add_executable(sheaf-bench main.c options.c run.c)
target_link_libraries(sheaf-bench PRIVATE bench_timing)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(sheaf-bench-hmatrix hmatrix/command.c hmatrix/exact.c hmatrix/library.c hmatrix/main.c)
target_link_libraries(sheaf-bench-hmatrix PRIVATE bench_timing sheaf_io PkgConfig::JANSSON)
add_dependencies(sheaf-bench-hmatrix sheaf_cli)

add_executable(sheaf-bench-sparse sparse/main.c sparse/matrices.c sparse/trial.c sparse/verify.c)
target_link_libraries(sheaf-bench-sparse PRIVATE bench_timing)
if(SHEAF_CUDA)
    target_sources(sheaf-bench-sparse PRIVATE cuda/sparse.c)
    target_link_libraries(sheaf-bench-sparse PRIVATE CUDA::cudart CUDA::cusparse)
endif()

add_executable(sheaf-bench-direct direct/main.c direct/systems.c direct/trial.c)
target_link_libraries(sheaf-bench-direct PRIVATE bench_timing sheaf_io)
find_path(UMFPACK_INCLUDE_DIR umfpack.h PATH_SUFFIXES suitesparse)
find_library(UMFPACK_LIBRARY umfpack)
find_library(KLU_LIBRARY klu)
if(UMFPACK_INCLUDE_DIR AND UMFPACK_LIBRARY AND KLU_LIBRARY)
    target_sources(sheaf-bench-direct PRIVATE direct/peers.c)
    target_compile_definitions(sheaf-bench-direct PRIVATE BENCH_WITH_SUITESPARSE)
    target_include_directories(sheaf-bench-direct SYSTEM PRIVATE ${UMFPACK_INCLUDE_DIR})
    target_link_libraries(sheaf-bench-direct PRIVATE ${UMFPACK_LIBRARY} ${KLU_LIBRARY})
endif()

add_executable(sheaf-bench-magma magma/main.c)
target_link_libraries(sheaf-bench-magma PRIVATE bench_timing Sheaf::magma)

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(test-bench-check tests/test_check.c)
target_link_libraries(test-bench-check PRIVATE bench_support PkgConfig::CMOCKA)
add_test(NAME bench-check COMMAND test-bench-check)
add_test(NAME bench-command
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench> -DCSV=${CMAKE_CURRENT_BINARY_DIR}/test.csv
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/command.cmake)
add_test(NAME bench-hmatrix
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench-hmatrix>
                 -DCSV=${CMAKE_CURRENT_BINARY_DIR}/hmatrix.csv -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/hmatrix.cmake)
add_test(NAME bench-sparse
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench-sparse>
                 -DCSV=${CMAKE_CURRENT_BINARY_DIR}/sparse.csv -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/sparse.cmake)
add_test(NAME bench-direct
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench-direct>
                 -DCSV=${CMAKE_CURRENT_BINARY_DIR}/direct.csv -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/direct.cmake)
add_test(NAME bench-magma
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench-magma>
                 -DCSV=${CMAKE_CURRENT_BINARY_DIR}/magma.csv -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/magma.cmake)
add_executable(test-demo-element tests/test_element.c demo/element.c)
target_link_libraries(test-demo-element PRIVATE PkgConfig::CMOCKA m)
add_test(NAME demo-element COMMAND test-demo-element)
add_test(NAME demo COMMAND sheaf-demo)
# MKL cannot be loaded under AddressSanitizer.
set_tests_properties(bench-command PROPERTIES ENVIRONMENT SHEAF_MKL=)
