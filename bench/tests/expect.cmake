# Checks of the program BENCH.

function(expect_match text pattern)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "expected\n${pattern}\nin\n${text}")
    endif()
endfunction()

function(expect_run status pattern)
    execute_process(COMMAND ${BENCH} ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE text ERROR_VARIABLE text)
    expect_match("status ${result}\n${text}" "^status ${status}\n.*${pattern}")
endfunction()
