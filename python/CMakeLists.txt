# The extension needs only Python's headers. BUILD/python can be imported as it is.
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND AND SKBUILD)
    message(FATAL_ERROR "The Python package needs the headers of Python 3.11 or newer")
elseif(NOT Python_FOUND)
    message(NOTICE "There are no headers of Python 3.11 or newer, so the Python package is left out.")
    return()
endif()

add_library(sheaf_python MODULE native/array.c native/direct.c native/hmatrix.c native/list.c native/module.c
            native/operand.c native/operations.c native/release.c native/sparse.c)
if(Python_SOABI MATCHES "^cpython-[0-9]+t")
    # Free-threaded Python has no stable ABI.
    set(suffix .${Python_SOABI}.so)
else()
    set(suffix .abi3.so)
    target_compile_definitions(sheaf_python PRIVATE Py_LIMITED_API=0x030b0000)
endif()
target_link_libraries(sheaf_python PRIVATE sheaf Python::Module)
set_target_properties(sheaf_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX ${suffix}
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/sheaf)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sheaf/*.py)
foreach(module ${modules})
    configure_file(${module} ${module} COPYONLY)
endforeach()

if(NOT SKBUILD)
    return()
endif()

# A wheel has the command in sheaf/bin, and in sheaf/lib every library but CUDA's and the C library's. An old-style
# search path also serves the libraries that those libraries need.
set_target_properties(sheaf_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_target_properties(sheaf_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
foreach(target sheaf_python sheaf_cli)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(TARGETS sheaf_python DESTINATION sheaf COMPONENT wheel)
install(TARGETS sheaf_cli DESTINATION sheaf/bin COMPONENT wheel)
install(TARGETS sheaf LIBRARY DESTINATION sheaf/lib COMPONENT wheel NAMELINK_SKIP)
if(SHEAF_CUDA)
    # pip has a folder for each library of CUDA 12, and one for all of a later CUDA. They find what they need themselves.
    if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
        set(folders cublas cusolver)
    else()
        set(folders cu${CUDAToolkit_VERSION_MAJOR})
    endif()
    list(TRANSFORM folders REPLACE ".+" "$ORIGIN/../../nvidia/\\0/lib")
    get_target_property(toolkits_folder sheaf_cuda BUILD_RPATH)
    set_property(TARGET sheaf_cuda PROPERTY INSTALL_RPATH ${folders} ${toolkits_folder})
    install(TARGETS sheaf_cuda DESTINATION sheaf/lib COMPONENT wheel)
    # The module holds CUDA's static runtime.
    install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt DESTINATION sheaf/licenses/cudart COMPONENT wheel OPTIONAL)
endif()
install(CODE "set(program $<TARGET_FILE:sheaf_cli>)" COMPONENT wheel)
install(SCRIPT bundle.cmake COMPONENT wheel)
