find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c mesh/*.c)
add_library(sheaf_io STATIC ${sources})
# For strtod_l, which reads numbers whatever the locale, and for madvise.
target_compile_definitions(sheaf_io PRIVATE _GNU_SOURCE)
target_link_libraries(sheaf_io PUBLIC sheaf_headers PRIVATE ZLIB::ZLIB m)
