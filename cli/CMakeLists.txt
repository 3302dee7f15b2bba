pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(sheaf_cli ${sources})
target_include_directories(sheaf_cli PRIVATE .)
target_compile_definitions(sheaf_cli PRIVATE _GNU_SOURCE)
target_compile_options(sheaf_cli PRIVATE -fno-math-errno)
target_link_libraries(sheaf_cli PRIVATE
    sheaf sheaf_io PkgConfig::LIBZIP PkgConfig::JANSSON OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS} m)

file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(sheaf_cli PROPERTIES OUTPUT_NAME sheaf INSTALL_RPATH "$ORIGIN/${libraries}")
install(TARGETS sheaf_cli)
