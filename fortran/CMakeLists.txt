# The module `sheaf`. Most of it is generated from the public headers and their description.
generate_from_description(${Python3_EXECUTABLE} generate/bindings.py ${CMAKE_CURRENT_BINARY_DIR} types.f90 c.f90
                          functions.f90)

add_library(sheaf_fortran SHARED types.f90 c.f90 functions.f90 arguments.f90 kinds.F90 sections.f90 sheaf.f90
            mpi.c)
add_library(Sheaf::fortran ALIAS sheaf_fortran)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
set(installed_modules ${CMAKE_INSTALL_INCLUDEDIR}/sheaf-fortran)
set_target_properties(sheaf_fortran PROPERTIES EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${modules})
target_include_directories(sheaf_fortran PUBLIC $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${installed_modules}>)
# Threads may call at once, and callbacks may call again. Inlining would only swell the wrappers.
target_compile_options(sheaf_fortran PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-frecursive;-O1>")
target_link_libraries(sheaf_fortran PUBLIC sheaf PRIVATE ${CMAKE_DL_LIBS})
target_link_options(sheaf_fortran PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/private.map)
if(TARGET sheaf_mpi)
    add_dependencies(sheaf_fortran sheaf_mpi)
endif()

install(TARGETS sheaf_fortran EXPORT SheafTargets)
install(DIRECTORY ${modules}/ DESTINATION ${installed_modules} FILES_MATCHING PATTERN *.mod)
