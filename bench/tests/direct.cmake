# Small systems for the direct solver, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect_run(0 "27 rows.*direct/4\\^2x20" --runs 1 --csv ${CSV} direct/3^3 direct/4^2x20 direct/2^2)
file(READ ${CSV} written)
expect_match("${written}" ",direct/3\\^3,${value},.*,direct.analyse/3\\^3,${value},.*,direct/4\\^2x20,${value},")
# A ring of four fills in one pair of entries.
expect_match("${written}" ",direct.fill/2\\^2,14,")

expect_run(0 "direct/5\\^2:threads=2" --device cpu --threads 2 --no-peer direct/5^2)
expect_run(2 "is no case" direct/4^4)
expect_run(2 "is no case" direct/4^2x0)
expect_run(2 "is no case" direct/2000^3)
