# Versions the libraries, and installs the files by which CMake and pkg-config find them. Those hold only relative
# paths, so an installation can be moved.
include(CMakePackageConfigHelpers)

foreach(target sheaf sheaf_fortran sheaf_magma sheaf_mpi)
    if(TARGET ${target})
        set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    endif()
endforeach()

set(staged ${PROJECT_BINARY_DIR}/package)
set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Sheaf)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/SheafConfig.cmake.in ${staged}/SheafConfig.cmake
                              INSTALL_DESTINATION ${destination})
write_basic_package_version_file(${staged}/SheafConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/SheafConfig.cmake ${staged}/SheafConfigVersion.cmake DESTINATION ${destination})
install(EXPORT SheafTargets NAMESPACE Sheaf:: DESTINATION ${destination})

function(install_pkg_config target description)
    if(NOT TARGET ${target})
        return()
    endif()
    string(REPLACE _ - name ${target})
    if(NOT name STREQUAL "sheaf")
        set(requires "sheaf = ${PROJECT_VERSION}")
        set(folder /${name})
    else()
        set(requires "")
        set(folder "")
    endif()
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
               OUTPUT_VARIABLE to_prefix)
    file(RELATIVE_PATH libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sheaf.pc.in ${staged}/${name}.pc @ONLY)
    install(FILES ${staged}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_pkg_config(sheaf "Batched linear algebra on GPUs and CPUs")
install_pkg_config(sheaf_fortran "Sheaf's Fortran module")
install_pkg_config(sheaf_magma "MAGMA's batched and sparse routines, on Sheaf")
