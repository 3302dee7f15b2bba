# Small dense cases, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(cases dgemm/5x3x7 dgemm/1..9 dtrsm/6x2 dgetrf/33 dgetrs/5 dsolve/1..12 dinverse/8 dlogdet/6 dpotrf/1..9
          dpotrs/5 dposv/7 dgetrf/40x20:one dinverse/40:one dposv/40:one
          dgemv/9x4 dgemv.t/9x4 dgemv/1..9 dgemv.t/leaves dsyrk/5x3 dgeqrf/40x7 dgeqrf/1..9 dgeqrf/7x40:one
          dlstsq/12x5 deigh/5 deigh/1..9 deigvalsh/33 dsvd/7x4 dsvd/4x7 dsvd/1..9 dsvd/40x33 dsvdvals/6)
expect_run(0 "workspace" --runs 1 --count 50 --no-limit --csv ${CSV} ${cases})
list(TRANSFORM cases APPEND ":count=50" REGEX "^[^:]*$")
expect_cases("${cases}" ",${value},[A-Za-z2 ]+,${value}")

# A GPU has no peers for these. A peer whose result fails its check would have no row.
set(cases dtrmm/6x2 dgeqp3/1..9 dorgqr/1..9 dormqr/9x4x2 dlstsq/1..9)
expect_run(0 "workspace" --device cpu --runs 1 --count 50 --no-limit --csv ${CSV} ${cases})
expect_cases("${cases}" ":count=50,${value},OpenBLAS loop,${value}")

expect_run(0 "% of limit" --device cpu --runs 1 --no-peer --row-major --count 9 --csv ${CSV} dgetrf/9x4)
expect_rows("dgetrf/9x4:row-major:count=9,${value},,")

expect_run(0 "dsolve/4:call +${value} ns" --runs 1 --no-limit --latency)
expect_run(0 "dsolve/1..32\ndsolve/1..128\n$" --device cpu --list "solve*..")
expect_run(2 "dgetrf/0.*from 1 to" dgetrf/0)
expect_run(2 "smaller size first" dgetrf/9..2)
expect_run(2 "only gemv" dgeqrf/leaves)
expect_run(2 "too many dimensions" dpotrf/4x5)
expect_run(3 "memory" --device cpu --no-limit dgetrf/1000000:one)
