# MAGMA's interface, over the public one. Only magma_?_csr_mtx needs more: the readers of src/io.
find_package(Threads REQUIRED)

# Apart from the library, so that the tests can also link them to the guarded back end.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(sheaf_magma_objects OBJECT ${sources})
target_include_directories(sheaf_magma_objects PUBLIC include)
# Not -I, where memory.h would hide the system's.
target_compile_options(sheaf_magma_objects PRIVATE -iquote${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(sheaf_magma_objects PRIVATE SHEAF_MAGMA_WITHOUT_CUDA)
target_link_libraries(sheaf_magma_objects PUBLIC sheaf_io Threads::Threads)

add_library(sheaf_magma SHARED $<TARGET_OBJECTS:sheaf_magma_objects>)
add_library(Sheaf::magma ALIAS sheaf_magma)
# The headers get a folder of their own, so that they cannot shadow a real MAGMA's.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/sheaf-magma)
target_include_directories(sheaf_magma INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${headers}>)
target_link_libraries(sheaf_magma PRIVATE sheaf sheaf_io Threads::Threads)
target_link_options(sheaf_magma PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(sheaf_magma PROPERTIES INSTALL_RPATH $ORIGIN EXPORT_NAME magma LINKER_LANGUAGE C)
install(TARGETS sheaf_magma EXPORT SheafTargets)
install(DIRECTORY include/ DESTINATION ${headers})
