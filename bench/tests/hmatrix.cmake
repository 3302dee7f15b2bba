# Runs the benchmark of H-matrices on small spheres, on the GPU if there is one.

include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(value "[0-9][0-9.e+]*")
expect_run(0 "1280 triangles.*of memory" --runs 1 --builds 1 --csv ${CSV} h.multiply/sphere:3 sphere:1
           h.bytes/sphere:3 bem/sphere:3)
set(rows "^device,case,value,peer,peer_value\n")
foreach(case h.bytes/sphere:3 h.multiply/sphere:3 bem/sphere:3
             h.build/sphere:1 h.bytes/sphere:1 h.multiply/sphere:1 h.solve/sphere:1 bem/sphere:1)
    set(peer ",")
    if(case MATCHES multiply)
        set(peer "memory,${value}")
    endif()
    string(APPEND rows "[^,\n]+,${case},${value},${peer}\n")
endforeach()
file(READ ${CSV} written)
expect_match("${written}" "${rows}$")

expect_run(0 "h.bytes/sphere:0:threads=2" --device cpu --threads 2 h.bytes/sphere:0)
expect_run(0 "h.multiply/sphere:0 .* GB/s\n" --no-peer h.multiply/sphere:0)
expect_run(2 "is no case" h.invert/sphere:1)
expect_run(2 "is no mesh" sphere:1x)
expect_run(2 "is no mesh" sphere:14)
set(ENV{SHEAF_DATA} "")
expect_run(2 "216h needs SHEAF_DATA" 216h)
