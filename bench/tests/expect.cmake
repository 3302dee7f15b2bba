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

# A time or a count, as the program writes it.
set(value "[0-9][0-9.e+]*")

# The file CSV has exactly these rows. Each is a pattern for what follows the device.
function(expect_rows)
    list(TRANSFORM ARGN REPLACE "(.+)" "[^,\n]+,\\1\n" OUTPUT_VARIABLE rows)
    list(JOIN rows "" rows)
    file(READ ${CSV} written)
    expect_match("${written}" "^device,case,value,peer,peer_value\n${rows}$")
endfunction()

# The same for a list of cases, whose rows all end alike.
function(expect_cases cases ending)
    list(TRANSFORM cases APPEND "${ending}")
    expect_rows(${cases})
endfunction()
