# The command line, whatever the family.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect_run(0 "" --device cpu --threads 2 --runs 1 --no-peer --no-limit --csv ${CSV}
           spmv/stencil7:2 h.bytes/sphere:0 dgetrf/3:one direct/2^2x2)
expect_cases("spmv/stencil7:2;h.bytes/sphere:0;dgetrf/3:one;direct/2\\^2x2" ":threads=2,${value},,")
file(READ ${CSV} written)
expect_match("${written}" "\ncpu,spmv")

expect_run(0 "spotrf/8\nspmv/rmat:3\nh.build/sphere:1\n.*\nbem/sphere:1\n$" --list spotrf/8 spmv/rmat:3 sphere:1)
expect_run(0 "dgemm/4\n.*\ndeigh/2048:one\n$" --device cpu --list)
expect_run(2 "--runs is 'many'" --runs many)
expect_run(2 "--builds is '0'" --builds 0)
expect_run(2 "--cliffs is 'some'" --cliffs=some)
expect_run(2 "--count is for dense cases, and 'direct/2\\^2' is none" --count 3 dgetrf/4 direct/2^2)
expect_run(2 "--cpu-time is for one thread" --cpu-time --threads 2 spmv/rmat:3)
expect_run(2 "missing/rows.csv: No such file" --csv missing/rows.csv spmv/rmat:3)
string(REPEAT 0 64 zeros)
expect_run(2 "too long for a case" direct/${zeros}2^2)
