# Small cases of the MAGMA layer, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(cases magma.dgetrf/32 magma.dgemm/1..8 magma.dgemv/1..2)
expect_run(0 "plain _vbatched" --runs 1 --csv ${CSV} ${cases})
expect_cases("${cases}" ",${value},Sheaf,${value}")

expect_run(2 "is no case" magma.sgetrf/32)
expect_run(2 "is no case" magma.dsvd/8)
