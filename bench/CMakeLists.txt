pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(bench_support STATIC harness/reference.c harness/support.c)
target_link_libraries(bench_support PUBLIC sheaf PkgConfig::OPENBLAS OpenMP::OpenMP_C m)

add_executable(sheaf-demo demo/element.c demo/main.c)
target_link_libraries(sheaf-demo PRIVATE bench_support)

# All of the program but main, for the tests too.
file(GLOB sources CONFIGURE_DEPENDS harness/*.c dense/*.c sparse/*.c direct/*.c hmatrix/*.c peers/cpu/*.c)
list(FILTER sources EXCLUDE REGEX "/(reference|support|suitesparse)\\.c$")
add_library(bench_parts STATIC ${sources})
target_link_libraries(bench_parts PUBLIC bench_support
                      PRIVATE sheaf_io Sheaf::magma PkgConfig::JANSSON ${CMAKE_DL_LIBS})
if(SHEAF_CUDA)
    file(GLOB sources CONFIGURE_DEPENDS peers/cuda/*.c)
    target_sources(bench_parts PRIVATE ${sources})
    target_link_libraries(bench_parts PRIVATE CUDA::cudart CUDA::cublas CUDA::cusolver CUDA::cusparse)
else()
    target_sources(bench_parts PRIVATE peers/no_cuda.c)
endif()

find_path(UMFPACK_INCLUDE_DIR umfpack.h PATH_SUFFIXES suitesparse)
find_library(UMFPACK_LIBRARY umfpack)
find_library(KLU_LIBRARY klu)
if(UMFPACK_INCLUDE_DIR AND UMFPACK_LIBRARY AND KLU_LIBRARY)
    target_sources(bench_parts PRIVATE peers/cpu/suitesparse.c)
    target_compile_definitions(bench_parts PRIVATE BENCH_WITH_SUITESPARSE)
    target_include_directories(bench_parts SYSTEM PRIVATE ${UMFPACK_INCLUDE_DIR})
    target_link_libraries(bench_parts PRIVATE ${UMFPACK_LIBRARY} ${KLU_LIBRARY})
endif()

add_executable(sheaf-bench main.c)
target_link_libraries(sheaf-bench PRIVATE bench_parts)
add_dependencies(sheaf-bench sheaf_cli) # for the cases of `sheaf bem`

foreach(name check harness)
    add_executable(test-bench-${name} tests/test_${name}.c)
    target_link_libraries(test-bench-${name} PRIVATE bench_parts PkgConfig::CMOCKA)
    add_test(NAME bench-${name} COMMAND test-bench-${name})
endforeach()
foreach(name command dense magma sparse direct hmatrix)
    add_test(NAME bench-${name}
             COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:sheaf-bench> -DCSV=${CMAKE_CURRENT_BINARY_DIR}/${name}.csv
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/tests/${name}.cmake)
    # MKL cannot be loaded under AddressSanitizer.
    set_tests_properties(bench-${name} PROPERTIES ENVIRONMENT SHEAF_MKL=)
endforeach()
add_executable(test-demo-element tests/test_element.c demo/element.c)
target_link_libraries(test-demo-element PRIVATE PkgConfig::CMOCKA m)
add_test(NAME demo-element COMMAND test-demo-element)
add_test(NAME demo COMMAND sheaf-demo)
