# Small sparse matrices, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(cases spmv/stencil7:5 spadd/rmat:8 spgemm/stencil27:4 spgemm/rmat:9)
expect_run(0 "725 entries.*result 2744 entries" --runs 1 --csv ${CSV} ${cases})
expect_cases("${cases}" ",${value},[^\n]+")

expect_run(0 "spgemm/stencil7:1:threads=2" --device cpu --threads 2 --no-peer spgemm/stencil7:1)
expect_run(2 "is no case" spsolve/rmat:4)
expect_run(2 "is no case" spmv/ring:4)
expect_run(2 "is no case" spmv/rmat:28)
