# H-matrices of small spheres, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect_run(0 "1280 triangles.*memory" --runs 1 --builds 1 --csv ${CSV} h.multiply/sphere:3 sphere:1
           h.bytes/sphere:3 bem/sphere:3)
set(alone ",${value},,")
set(beside_memory ",${value},memory,${value}")
expect_rows(h.bytes/sphere:3${alone} h.multiply/sphere:3${beside_memory} bem/sphere:3${alone}
            h.build/sphere:1${alone} h.bytes/sphere:1${alone} h.multiply/sphere:1${beside_memory}
            h.solve/sphere:1${alone} bem/sphere:1${alone})

expect_run(0 "h.bytes/sphere:0:threads=2" --device cpu --threads 2 h.bytes/sphere:0)
expect_run(0 "h.multiply/sphere:0 .* GB/s\n" --no-peer h.multiply/sphere:0)
expect_run(2 "is no case" h.invert/sphere:1)
expect_run(2 "is no mesh" sphere:1x)
expect_run(2 "is no mesh" sphere:14)
set(ENV{SHEAF_DATA} "")
expect_run(2 "216h needs SHEAF_DATA" 216h)
