find_package(ZLIB REQUIRED)

add_library(sheaf_io STATIC array.c error.c market.c market_dense.c npy.c npy_header.c source.c text.c)
# For strtod_l, which reads numbers whatever the locale, and for madvise.
target_compile_definitions(sheaf_io PRIVATE _GNU_SOURCE)
target_link_libraries(sheaf_io PUBLIC sheaf_headers PRIVATE ZLIB::ZLIB m)
