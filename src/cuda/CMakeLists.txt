# The CUDA back end: a module that the library loads on demand.
file(GLOB sources CONFIGURE_DEPENDS *.cu dense/*.cu)
add_library(sheaf_cuda MODULE ${sources})
set_target_properties(sheaf_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(sheaf_cuda PRIVATE sheaf_services CUDA::cublas)
target_link_options(sheaf_cuda PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
# Without -fmad=false the compiler would fuse differently in different kernels, and so change a matrix's bits.
target_compile_options(sheaf_cuda PRIVATE -std=c++20 -fmad=false -Xcompiler=-Wall,-fno-exceptions
                       $<$<BOOL:${SHEAF_WERROR}>:-Werror=all-warnings>)
install(TARGETS sheaf_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
