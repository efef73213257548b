# A project that finds Kokkos itself, and then adds kmiso.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Kokkos REQUIRED)
set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)
add_subdirectory(../.. kmiso)
