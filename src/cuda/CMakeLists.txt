# The CUDA back end: a module that the library loads on demand.
# These files serve all types. The others are compiled once for each.
file(GLOB shared CONFIGURE_DEPENDS platform/*.cu tiles/*.cu */table.cu hmatrix/fill.cu spectral/divide.cu)
add_library(sheaf_cuda MODULE ${shared})
target_link_libraries(sheaf_cuda PRIVATE sheaf_services CUDA::cublas ${CMAKE_DL_LIBS})
target_link_options(sheaf_cuda PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
# Also in the build folder, the module finds the toolkit's cuBLAS and cuSOLVER.
cmake_path(GET CUDA_cublas_LIBRARY PARENT_PATH toolkits_folder)
set_target_properties(sheaf_cuda PROPERTIES BUILD_RPATH ${toolkits_folder})
install(TARGETS sheaf_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
set(parts sheaf_cuda)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
    # Its CUB includes a header with a try block. Nothing that Sheaf calls throws.
    set_source_files_properties(platform/primitives.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-fexceptions)
endif()

file(GLOB operations CONFIGURE_DEPENDS */*.cu)
list(REMOVE_ITEM operations ${shared})
string(REGEX MATCHALL "[sdcz]" letters ${SHEAF_TYPES})
list(REMOVE_DUPLICATES letters)
foreach(letter ${letters})
    add_library(sheaf_cuda_${letter} OBJECT ${operations})
    target_compile_definitions(sheaf_cuda_${letter} PRIVATE SHEAF_TYPE=${letter})
    target_link_libraries(sheaf_cuda_${letter} PRIVATE sheaf_headers)
    target_link_libraries(sheaf_cuda PRIVATE sheaf_cuda_${letter})
    list(APPEND parts sheaf_cuda_${letter})
endforeach()

foreach(part ${parts})
    set_target_properties(${part} PROPERTIES CUDA_VISIBILITY_PRESET hidden)
    # Without -fmad=false the compiler would fuse differently in different kernels, and so change a matrix's bits.
    target_compile_options(${part} PRIVATE -std=c++20 -fmad=false -Xcompiler=-Wall,-fno-exceptions
                           $<$<BOOL:${SHEAF_WERROR}>:-Werror=all-warnings>)
endforeach()
