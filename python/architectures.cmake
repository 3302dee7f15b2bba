# The CUDA architectures of a pip build, unless the builder has defined them: those in CUDAARCHS, or else those of
# this machine's GPUs that the back end supports. If that leaves none, the project's default applies.
if(CMAKE_CUDA_ARCHITECTURES)
    return()
endif()
set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
if(NOT CMAKE_CUDA_ARCHITECTURES)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE report RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${report}")
        list(FILTER capabilities EXCLUDE REGEX "^[0-7]\\.")
        list(REMOVE_DUPLICATES capabilities)
        string(REPLACE "." "" CMAKE_CUDA_ARCHITECTURES "${capabilities}")
    endif()
endif()
