file(GLOB tables CONFIGURE_DEPENDS */table.c)
add_library(sheaf_cpu STATIC backend.c instruction_sets.c spread.c ${tables} eigen/one_stage.c eigen/values.c
    sparse/counting.c sparse/pattern.c sparse/sort.c spectral/pieces.c vendor/blas.c vendor/blas_threads.c)
target_link_libraries(sheaf_cpu PUBLIC sheaf_process PRIVATE OpenMP::OpenMP_C ${blas_libraries} m)
set_property(SOURCE eigen/values.c PROPERTY COMPILE_OPTIONS -fno-math-errno)
describe_dependency(vendor/blas.c BLAS ${blas_file})
set_property(SOURCE vendor/blas.c APPEND PROPERTY COMPILE_DEFINITIONS BLAS_IS_LINKED=$<BOOL:${blas_libraries}>)

# The kernels unroll and fuse by hand: -O3 would only slow the build, and contraction would let two paths
# round differently.
set(kernel_options -O2 -ffp-contract=off -fno-math-errno -fopenmp-simd
    "$<$<C_COMPILER_ID:GNU>:-fpeel-loops;-fno-var-tracking>"
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(SHEAF_SANITIZE)
    list(APPEND kernel_options -O1 -DCOMPACT_KERNELS)
endif()

# Compiles a family of kernels as the table `name`, with vectors of `bytes` and the compiler flags that follow.
function(add_family source name type bytes)
    add_library(${name} OBJECT ${source})
    target_link_libraries(${name} PRIVATE sheaf_headers)
    target_compile_definitions(${name} PRIVATE KERNEL_TABLE=${name} VECTOR_BYTES=${bytes}
        "IS_DOUBLE=$<IN_LIST:${type},d$<SEMICOLON>z>" "IS_COMPLEX=$<IN_LIST:${type},c$<SEMICOLON>z>")
    target_compile_options(${name} PRIVATE ${kernel_options} ${ARGN})
    target_sources(sheaf_cpu PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

function(add_kernels instruction_set bytes)
    foreach(type s d c z)
        if(NOT SHEAF_TYPES MATCHES ${type})
            continue()
        endif()
        foreach(family blas factor qr spectral hmatrix)
            add_family(${family}/kernels.c ${family}_${instruction_set}_${type} ${type} ${bytes} ${ARGN})
        endforeach()
        add_family(sparse/kernels.c sparse_${instruction_set}_${type} ${type} ${bytes} ${ARGN}
                   $<$<C_COMPILER_ID:GNU>:-funswitch-loops>)
        add_family(direct/kernels.c direct_${instruction_set}_${type} ${type} ${bytes} -DINTERLEAVED=0 ${ARGN})
        add_family(direct/kernels.c interleaved_${instruction_set}_${type} ${type} ${bytes} -DINTERLEAVED=1 ${ARGN})
    endforeach()
    add_family(hmatrix/entry_kernels.c fill_${instruction_set} z ${bytes} ${ARGN})
endfunction()

add_kernels(baseline 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_kernels(avx2 32 -mavx2 -mfma)
    add_kernels(avx512 64 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
endif()
