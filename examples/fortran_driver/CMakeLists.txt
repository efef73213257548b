cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(fortran_driver LANGUAGES Fortran)

if(NOT TARGET kmiso::core)
  find_package(kmiso 0.1 REQUIRED COMPONENTS fortran)
endif()

add_executable(fortran_driver main.f90)
target_link_libraries(fortran_driver PRIVATE kmiso::fortran)
