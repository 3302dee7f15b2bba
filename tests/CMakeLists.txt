pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
# LAPACK's test matrices. The static library takes its LAPACK from OpenBLAS; the shared one brings another.
find_library(TMGLIB NAMES libtmglib.a tmglib REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c runtime/*.c call/*.c blas/*.c factor/*.c qr/*.c spectral/*.c
     krylov/*.c direct/*.c eigen/*.c hmatrix/*.c sparse/*.c)
add_executable(sheaf-tests main.c ${sources})
target_include_directories(sheaf-tests PRIVATE .)
target_link_libraries(sheaf-tests PRIVATE sheaf_static PkgConfig::CMOCKA ${TMGLIB} PkgConfig::OPENBLAS
                      Threads::Threads ZLIB::ZLIB)
target_compile_options(sheaf-tests PRIVATE -O2)
# For runtime/host_memory.c.
target_link_options(sheaf-tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign,--wrap=free)
set_target_properties(sheaf-tests PROPERTIES BUILD_RPATH $ORIGIN)
if(SHEAF_CUDA)
    target_sources(sheaf-tests PRIVATE cuda/streams.c)
    target_compile_definitions(sheaf-tests PRIVATE SHEAF_TESTS_WITH_CUDA)
    target_link_libraries(sheaf-tests PRIVATE CUDA::cudart_static)
endif()

# A pass over the tests that match `pattern`, with the remaining arguments as its environment.
function(add_pass name pattern)
    add_test(NAME suite-${name} COMMAND sheaf-tests ${pattern})
    set_tests_properties(suite-${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77 TIMEOUT 4500)
endfunction()

set(all_but_huge * SHEAF_TEST_EXCEPT=huge/)
if(SHEAF_SANITIZE)
    # Passes take ten times as long here, so only the widest instruction set gets a whole one.
    add_pass(cpu ${all_but_huge} SHEAF_TEST_DEVICE=cpu)
    set(subset SHEAF_TEST_SMALL=1)
endif()
foreach(instructions avx512 avx2 baseline)
    add_pass(${instructions} ${all_but_huge} SHEAF_TEST_DEVICE=cpu SHEAF_ISA=${instructions} ${subset})
endforeach()
add_pass(guarded ${all_but_huge} SHEAF_TEST_DEVICE=guarded OPENBLAS_NUM_THREADS=1)
set_tests_properties(suite-guarded PROPERTIES COST 10000) # the longest starts first
if(SHEAF_SANITIZE)
    # Floats take every large path, and are the quickest.
    add_pass(huge huge/s/ SHEAF_TEST_DEVICE=cpu)
    add_pass(vast huge/past SHEAF_TEST_DEVICE=cpu)
else()
    add_pass(huge huge/ SHEAF_TEST_DEVICE=cpu)
endif()
add_pass(cuda * SHEAF_TEST_DEVICE=cuda)

if(BLA_VENDOR)
    # What reaches the BLAS, for a quick look at another one.
    add_test(NAME blas-products COMMAND sheaf-tests gemm/?/large)
    add_test(NAME blas-eigenvectors COMMAND sheaf-tests eigen/?/vendor-kinds)
    add_test(NAME blas-threads COMMAND sheaf-tests process/blas-threads)
    set_tests_properties(blas-threads PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_test(NAME exports COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:sheaf>)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/io/CMakeLists.txt)
    add_subdirectory(io)
endif()
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/magma/CMakeLists.txt)
    add_subdirectory(magma)
endif()
add_subdirectory(cuda)
add_subdirectory(foreign)
add_subdirectory(fortran)
add_subdirectory(mpi)

# scripts/test-install builds these. This only tells the linter how.
if(TARGET sheaf_magma AND TARGET sheaf_mpi)
    add_library(installed_programs OBJECT EXCLUDE_FROM_ALL install/magma.c install/team.c)
    target_link_libraries(installed_programs PRIVATE sheaf_magma sheaf_mpi)
endif()

# scripts/fuzz builds this one.
add_library(fuzzed_readers OBJECT EXCLUDE_FROM_ALL fuzz/readers.c)
target_link_libraries(fuzzed_readers PRIVATE sheaf_io)
