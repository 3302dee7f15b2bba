# A MAGMA program. The files in typed/ are compiled once for each type.
file(GLOB typed CONFIGURE_DEPENDS typed/*.c)
set(objects)
foreach(letter s d c z)
    if(SHEAF_TYPES MATCHES ${letter})
        add_library(magma_tests_${letter} OBJECT ${typed})
        target_compile_definitions(magma_tests_${letter} PRIVATE TYPE_${letter})
        target_compile_options(magma_tests_${letter} PRIVATE -O1)
        target_link_libraries(magma_tests_${letter} PRIVATE Sheaf::magma)
        list(APPEND objects $<TARGET_OBJECTS:magma_tests_${letter}>)
    endif()
endforeach()

add_executable(sheaf-magma-tests main.c matrix.c runtime.c ${objects})
target_link_libraries(sheaf-magma-tests PRIVATE Sheaf::magma Threads::Threads m)
if(SHEAF_CUDA)
    target_sources(sheaf-magma-tests PRIVATE cuda/streams.c)
    target_link_libraries(sheaf-magma-tests PRIVATE CUDA::cudart_static)
endif()
add_test(NAME magma COMMAND sheaf-magma-tests)

# The same program, with the guarded back end in the place of a GPU.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(test-magma-guarded main.c matrix.c runtime.c guarded.c ../support/guarded.c
               ../support/guarded_kernels.c ${objects})
target_include_directories(test-magma-guarded PRIVATE ..)
target_link_libraries(test-magma-guarded PRIVATE sheaf_magma_objects sheaf_static PkgConfig::CMOCKA m)
target_link_options(test-magma-guarded PRIVATE LINKER:--wrap=sheaf_create,--wrap=sheaf_destroy,--wrap=sheaf_gpu_count)
add_test(NAME magma-guarded COMMAND test-magma-guarded)

add_test(NAME magma-linking COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/linking.sh $<TARGET_FILE:sheaf_magma>
                                    ${CMAKE_C_COMPILER} $<$<BOOL:${SHEAF_SANITIZE}>:-fsanitize=address,undefined>
         COMMAND_EXPAND_LISTS)
set_tests_properties(magma-linking PROPERTIES SKIP_RETURN_CODE 77)

if(NOT SHEAF_CUDA)
    # Only for the linter, which would else guess its flags from another file.
    add_library(magma_stream_tests OBJECT EXCLUDE_FROM_ALL cuda/streams.c)
    target_link_libraries(magma_stream_tests PRIVATE sheaf_magma)
endif()
