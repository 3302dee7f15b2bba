# Sets with_fortran, and enables the language, if the Fortran module can be built. A parent project asks for it by
# enabling Fortran itself.
set(with_fortran OFF)
if(NOT SHEAF_FORTRAN OR SKBUILD OR NOT (PROJECT_IS_TOP_LEVEL OR CMAKE_Fortran_COMPILER_LOADED))
    return()
endif()

include(CheckLanguage)
check_language(Fortran)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE) # look again next time
    message(NOTICE "There is no Fortran compiler, so the Fortran module is left out.")
    return()
elseif(NOT Python3_Interpreter_FOUND)
    message(NOTICE "There is no Python 3.9 or newer to generate the Fortran module, so it is left out.")
    return()
endif()

set(with_fortran ON)
enable_language(Fortran)
set(gfortran_options -std=f2018 -Wall)
if(SHEAF_WERROR)
    list(APPEND gfortran_options -Werror)
endif()
if(SHEAF_SANITIZE)
    list(APPEND gfortran_options -fsanitize=address,undefined -fno-sanitize-recover=all)
endif()
add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${gfortran_options}>")
