add_executable(sheaf-io-tests market.c)
target_link_libraries(sheaf-io-tests PRIVATE sheaf_io PkgConfig::CMOCKA)

# A locale with decimal commas. Where the system cannot make one, the test that needs it is skipped.
set(locale ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
if(NOT EXISTS ${locale}/LC_NUMERIC)
    execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locale} OUTPUT_QUIET ERROR_QUIET)
endif()

add_executable(sheaf-decimal-tests decimal.c)
target_link_libraries(sheaf-decimal-tests PRIVATE sheaf_io PkgConfig::CMOCKA m)
add_test(NAME decimal COMMAND sheaf-decimal-tests)

add_test(NAME io COMMAND sheaf-io-tests)
set_tests_properties(io PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
