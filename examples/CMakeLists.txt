# Builds NAME.c, and tests that all of its output matches the pattern.
function(add_example name pattern)
    add_executable(example-${name} ${name}.c)
    target_link_libraries(example-${name} PRIVATE sheaf m)
    add_test(NAME example-${name} COMMAND example-${name})
    set_tests_properties(example-${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${pattern}$")
endfunction()

add_example(solve
    "solved on [a-z0-9:]+\nsystem 0: x = \\(1, 2\\), info = 0\nsystem 1: x = \\(5, 3\\), info = 0\n")
add_example(lstsq "fit 0: c = 0.5, s = 2.5, rank 2, residual 1.225, info = 0
fit 1: c = 1, s = 1, rank 1, residual 1.414, info = 0\n")
add_example(hmatrix "u\\(0\\) = 1.00000, u\\(0.5\\) = 1.00000\n")
add_example(sparse "row 0 has 0:5 1:-4 2:1\nrow 1 has 0:-4 1:6 2:-4\nrow 2 has 0:1 1:-4 2:5\n")
set(first_two "system 0: x = \\(1, 1\\)\nsystem 1: x = \\(3, 2\\)\n")
add_example(direct "${first_two}system 2: info = -5\n${first_two}system 2: x = \\(4.5, 0.5\\)\n")

# The same for NAME.f90.
function(add_fortran_example name pattern)
    add_executable(example-fortran-${name} ${name}.f90)
    target_link_libraries(example-fortran-${name} PRIVATE sheaf_fortran)
    add_test(NAME example-fortran-${name} COMMAND example-fortran-${name})
    set_tests_properties(example-fortran-${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${pattern}$")
endfunction()

if(TARGET sheaf_fortran)
    add_fortran_example(solve "system 1: x = 1.0 2.0, info = 0\nsystem 2: x = 5.0 3.0, info = 0\n")
    add_fortran_example(hmatrix "u\\(0\\) = 1.00000, u\\(0.5\\) = 1.00000\n")
endif()
