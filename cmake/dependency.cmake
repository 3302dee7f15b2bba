# Defines PREFIX_FOLDER and PREFIX_NAME for `source`: where `library` lies, and its name for the loader,
# which is empty for a static one. src/runtime/dependency.h tells why.
function(describe_dependency source prefix library)
    execute_process(COMMAND ${CMAKE_OBJDUMP} --private-headers ${library} OUTPUT_VARIABLE headers
                    COMMAND_ERROR_IS_FATAL ANY)
    set(name "")
    if(headers MATCHES "SONAME +([^\n]+)")
        set(name ${CMAKE_MATCH_1})
    endif()
    file(REAL_PATH ${library} path)
    cmake_path(GET path PARENT_PATH folder)
    if(SKBUILD)
        set(folder "")
    endif()
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${prefix}_FOLDER="${folder}" ${prefix}_NAME="${name}")
endfunction()
