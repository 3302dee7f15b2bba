# Runs the program BENCH on small cases, and checks what it prints and what it writes to the file CSV.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

# On the GPU, if there is one.
set(cases dgemm/5x3x7 dgemm/1..9 dtrsm/6x2 dgetrf/33 dgetrs/5 dsolve/1..12 dinverse/8 dlogdet/6 dpotrf/1..9
          dpotrs/5 dposv/7 dgetrf/40x20:one dinverse/40:one dposv/40:one
          dgemv/9x4 dgemv.t/9x4 dgemv/1..9 dgemv.t/leaves dsyrk/5x3 dgeqrf/40x7 dgeqrf/1..9 dgeqrf/7x40:one
          dlstsq/12x5 deigh/5 deigh/1..9 deigvalsh/33 dsvd/7x4 dsvd/4x7 dsvd/1..9 dsvd/40x33 dsvdvals/6)
expect_run(0 "workspace" --runs 1 --count 50 --no-limit --csv ${CSV} ${cases})
set(time "[0-9][0-9.e+]*")
set(rows "^device,case,value,peer,peer_value\n")
foreach(case ${cases})
    set(length ":count=50")
    if(case MATCHES ":one")
        set(length "")
    endif()
    string(APPEND rows "[^,\n]+,${case}${length},${time},[A-Za-z2 ]+,${time}\n")
endforeach()
file(READ ${CSV} written)
expect_match("${written}" "${rows}$")

# A GPU has no peers for these. A peer whose result fails its check would have no row.
expect_run(0 "workspace" --device cpu --runs 1 --count 50 --no-limit --csv ${CSV} dtrmm/6x2 dgeqp3/1..9
           dorgqr/1..9 dormqr/9x4x2 dlstsq/1..9)
file(READ ${CSV} written)
string(REPEAT "cpu,[^,]+,${time},OpenBLAS loop,${time}\n" 5 rows)
expect_match("${written}" "\n${rows}$")

expect_run(0 "% of limit" --device cpu --runs 1 --no-peer --row-major --count 9 --csv ${CSV} dgetrf/9x4)
file(READ ${CSV} written)
expect_match("${written}" "\ncpu,dgetrf/9x4:row-major:count=9,${time},,\n$")

expect_run(0 "dsolve/4:call +${time} ns" --runs 1 --no-limit --latency)
expect_run(0 "dsolve/1..32\ndsolve/1..128\n$" --device cpu --list "solve*..")
expect_run(2 "dgetrf/0.*from 1 to" dgetrf/0)
expect_run(2 "smaller size first" dgetrf/9..2)
expect_run(2 "only gemv" dgeqrf/leaves)
expect_run(2 "too many dimensions" dpotrf/4x5)
expect_run(2 "--runs is 'many'" --runs many)
expect_run(3 "memory" --device cpu --no-limit dgetrf/1000000:one)
