add_library(sheaf_headers INTERFACE)
target_include_directories(sheaf_headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

# What back ends call. It has no state of its own, so the CUDA module carries a copy.
add_library(sheaf_services STATIC runtime/limits.c runtime/memory.c runtime/status.c runtime/view.c runtime/workspace.c)
target_link_libraries(sheaf_services PUBLIC sheaf_headers)

# The state that there is once in a process.
find_package(Threads REQUIRED)
add_library(sheaf_process STATIC runtime/dependency.c runtime/process.c runtime/stop.c runtime/workers.c)
target_link_libraries(sheaf_process PUBLIC sheaf_services PRIVATE OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(cpu)

# The fill-reducing orderings. Debian 12 has no package files for them.
find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_path(AMD_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)
describe_dependency(direct/metis.c METIS ${METIS_LIBRARY})
describe_dependency(direct/amd.c AMD ${AMD_LIBRARY})
add_library(sheaf_orderings INTERFACE)
target_include_directories(sheaf_orderings SYSTEM INTERFACE ${METIS_INCLUDE_DIR} ${AMD_INCLUDE_DIR})
target_link_libraries(sheaf_orderings INTERFACE ${METIS_LIBRARY} ${AMD_LIBRARY} Threads::Threads)

# The whole library with its inner symbols in reach, for the tests.
file(GLOB drivers CONFIGURE_DEPENDS call/*.c blas/*.c factor/*.c qr/*.c spectral/*.c direct/*.c direct/matching/*.c
     eigen/*.c hmatrix/*.c krylov/*.c sparse/*.c)
add_library(sheaf_static STATIC runtime/batch.c runtime/context.c runtime/devices.c runtime/local_team.c runtime/team.c
            ${drivers})
target_link_libraries(sheaf_static PUBLIC sheaf_cpu sheaf_services sheaf_orderings OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)

add_library(sheaf SHARED $<TARGET_OBJECTS:sheaf_static>)
add_library(Sheaf::sheaf ALIAS sheaf)
target_include_directories(sheaf PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sheaf PRIVATE sheaf_cpu sheaf_services sheaf_orderings OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)
# It is never unloaded, since its workers outlive the contexts.
target_link_options(sheaf PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(sheaf PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
install(TARGETS sheaf EXPORT SheafTargets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sheaf TYPE INCLUDE)

if(SHEAF_CUDA)
    add_subdirectory(cuda)
    # CMake takes the toolkit's folder for one that the loader searches anyway.
    cmake_path(GET CUDA_cublas_LIBRARY PARENT_PATH cublas_folder)
    set_property(TARGET sheaf_cuda APPEND PROPERTY INSTALL_RPATH ${cublas_folder})
endif()
if(NOT SKBUILD)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND)
    add_subdirectory(mpi)
endif()
