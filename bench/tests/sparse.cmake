# Runs the benchmark of sparse matrices on small ones, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(value "[0-9][0-9.e+]*")
set(cases spmv/stencil7:5 spadd/rmat:8 spgemm/stencil27:4 spgemm/rmat:9)
expect_run(0 "725 entries.*result 2744 entries" --runs 1 --csv ${CSV} ${cases})
set(rows "^device,case,value,peer,peer_value\n")
foreach(case ${cases})
    string(APPEND rows "[^,\n]+,${case},${value},[^\n]+\n")
endforeach()
file(READ ${CSV} written)
expect_match("${written}" "${rows}$")

expect_run(0 "spgemm/stencil7:1:threads=2" --device cpu --threads 2 --no-peer spgemm/stencil7:1)
expect_run(2 "is no case" spsolve/rmat:4)
expect_run(2 "is no case" spmv/rmat:28)
