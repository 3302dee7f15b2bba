# generate_from_description(PYTHON script.py TARGET OUTPUT...): runs the script with the public headers' folder and TARGET
# as its arguments, and include/describe on its path, whenever one of them or a script beside it has changed.
function(generate_from_description python script target)
    cmake_path(ABSOLUTE_PATH script)
    cmake_path(GET script PARENT_PATH folder)
    set(include ${PROJECT_SOURCE_DIR}/include)
    file(GLOB inputs CONFIGURE_DEPENDS ${include}/sheaf/*.h ${include}/describe/*.py ${folder}/*.py)
    add_custom_command(OUTPUT ${ARGN}
                       COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${include}/describe ${python} -B ${script}
                               ${include}/sheaf ${target}
                       DEPENDS ${inputs} VERBATIM)
endfunction()
