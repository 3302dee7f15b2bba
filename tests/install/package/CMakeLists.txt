# A user's project, with one program.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES ${LANGUAGE})

find_package(Sheaf 0.1 REQUIRED ${COMPONENT})
add_executable(program ../${SOURCE})
target_link_libraries(program PRIVATE Sheaf::${LIBRARY})
