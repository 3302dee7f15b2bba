# Old toolkits and libraries. Only the last test needs a GPU.
add_test(NAME cuda-toolkit COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/toolkit.sh ${CMAKE_COMMAND})

add_executable(test-cuda-loading loading.c)
target_link_libraries(test-cuda-loading PRIVATE sheaf_headers ${CMAKE_DL_LIBS})
add_library(sheaf_old_cusolver MODULE old_cusolver.c)

if(NOT SHEAF_CUDA)
    # Only for the linter, which would else guess its flags from the files above.
    add_library(stream_tests OBJECT EXCLUDE_FROM_ALL streams.c)
    target_include_directories(stream_tests PRIVATE ..)
    target_link_libraries(stream_tests PRIVATE sheaf_headers PkgConfig::OPENBLAS)
endif()

# A test of the back end, in which `setting` changes the environment. AddressSanitizer would object to LD_PRELOAD.
function(add_cuda_test name setting)
    if(SHEAF_CUDA AND NOT SHEAF_SANITIZE)
        add_test(NAME cuda-${name} COMMAND ${ARGN})
        set_tests_properties(cuda-${name} PROPERTIES ENVIRONMENT_MODIFICATION "${setting}")
    else()
        add_test(NAME cuda-${name} COMMAND sh -c "exit 77")
    endif()
    set_tests_properties(cuda-${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

set(hiding_place ${CMAKE_CURRENT_BINARY_DIR}/no-cusolver)
if(SHEAF_CUDA)
    math(EXPR major "${CUDAToolkit_VERSION_MAJOR} - 1")
    target_link_options(sheaf_old_cusolver PRIVATE LINKER:-soname,libcusolver.so.${major})
    # The loader gives up at a file that is no library.
    file(WRITE ${hiding_place}/libcusolver.so.${major} "")
endif()

set(load test-cuda-loading $<TARGET_FILE:sheaf_cuda>)
set(old LD_PRELOAD=path_list_append:$<TARGET_FILE:sheaf_old_cusolver>)
add_cuda_test(loads-with-cusolver "" ${load} with)
add_cuda_test(loads-with-old-cusolver ${old} ${load} without)
add_cuda_test(loads-without-cusolver LD_LIBRARY_PATH=path_list_prepend:${hiding_place} ${load} without)
add_cuda_test(eigen-with-old-cusolver "${old};SHEAF_TEST_DEVICE=set:cuda" sheaf-tests "eigen/?/vendor-kinds")
