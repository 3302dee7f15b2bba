add_executable(example-solve solve.c)
target_link_libraries(example-solve PRIVATE sheaf)

add_test(NAME example-solve COMMAND example-solve)
set_tests_properties(example-solve PROPERTIES PASS_REGULAR_EXPRESSION
    "^solved on [a-z0-9:]+\nsystem 0: x = \\(1, 2\\), info = 0\nsystem 1: x = \\(5, 3\\), info = 0\n$")
