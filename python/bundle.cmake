# Run while a wheel is installed: copies the libraries that `program` needs into sheaf/lib, and the licence of each,
# as the system's package manager has it, into sheaf/licenses.
set(package ${CMAKE_INSTALL_PREFIX}/sheaf)

function(find_licences library result)
    file(REAL_PATH ${library} path)
    # dpkg may know a file of /usr/lib by its place in /lib.
    string(REGEX REPLACE "^/usr" "" other_path ${path})
    execute_process(COMMAND dpkg-query --search ${path} ${other_path} OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^: ]+):")
        file(GLOB texts /usr/share/doc/${CMAKE_MATCH_1}/copyright)
    else()
        execute_process(COMMAND rpm --query --licensefiles --file ${path} OUTPUT_VARIABLE listing ERROR_QUIET)
        string(REPLACE "\n" ";" texts "${listing}")
        list(FILTER texts INCLUDE REGEX "^/")
    endif()
    set(${result} ${texts} PARENT_SCOPE)
endfunction()

# Debian's files refer to the long licences by their paths.
function(copy_common_licences text)
    file(READ ${text} content)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${content}")
    foreach(reference ${references})
        copy_into(${package}/licenses/common ${reference})
    endforeach()
endfunction()

# Follows links, and keeps the name.
function(copy_into folder path)
    if(EXISTS ${path})
        get_filename_component(name ${path} NAME)
        file(MAKE_DIRECTORY ${folder})
        file(COPY_FILE ${path} ${folder}/${name})
    endif()
endfunction()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s)\\.so")
list(FILTER libraries EXCLUDE REGEX "/libsheaf[^/]*$")
foreach(library ${libraries})
    get_filename_component(name ${library} NAME)
    copy_into(${package}/lib ${library})
    find_licences(${library} texts)
    foreach(text ${texts})
        if(EXISTS ${text})
            copy_into(${package}/licenses/${name} ${text})
            copy_common_licences(${text})
        endif()
    endforeach()
    if(NOT EXISTS ${package}/licenses/${name})
        message(WARNING "No licence text was found for ${library}. Add it before you pass this wheel on.")
    endif()
endforeach()
