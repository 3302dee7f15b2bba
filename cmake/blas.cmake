# The BLAS: the one that BLA_VENDOR names, or else OpenBLAS, or else any. Tests and benchmarks always take OpenBLAS.
pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
if(OPENBLAS_FOUND AND NOT BLA_VENDOR AND NOT DEFINED ENV{BLA_VENDOR})
    set(blas_libraries ${OPENBLAS_LINK_LIBRARIES})
else()
    find_package(BLAS REQUIRED)
    set(blas_libraries ${BLAS_LIBRARIES})
endif()
# The one that has the routines comes first, perhaps after flags for the linker.
set(blas_files ${blas_libraries})
list(FILTER blas_files EXCLUDE REGEX "^-")
list(GET blas_files 0 blas_file)

# A shared OpenBLAS is loaded on demand: see src/cpu/vendor/blas.c. A wheel links it, and so finds what it needs in turn.
if(blas_file MATCHES "/libopenblas[^/]*\\.so$" AND NOT SKBUILD)
    set(blas_libraries "")
endif()
