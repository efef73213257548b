# A project that finds Kokkos itself, and then adds kmiso.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Kokkos REQUIRED)
set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)
add_subdirectory(../.. kmiso)

add_library(mistake OBJECT ../must_not_compile/captured_this.cpp)
target_compile_definitions(mistake PRIVATE MISTAKE_captured_this)
target_link_libraries(mistake PRIVATE kmiso::kmiso)
set_target_properties(mistake PROPERTIES OPTIMIZE_DEPENDENCIES ON)
