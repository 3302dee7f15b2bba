# Runs the benchmark of the MAGMA layer on small cases, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(value "[0-9][0-9.e+]*")
set(cases magma.dgetrf/32 magma.dgemm/1..8 magma.dgemv/1..2)
expect_run(0 "plain _vbatched" --runs 1 --csv ${CSV} ${cases})
set(rows "^device,case,value,peer,peer_value\n")
foreach(case ${cases})
    string(APPEND rows "[^,\n]+,${case},${value},Sheaf,${value}\n")
endforeach()
file(READ ${CSV} written)
expect_match("${written}" "${rows}$")

expect_run(2 "is no case" dgetrf/32)
expect_run(2 "is no case" magma.dsvd/8)
