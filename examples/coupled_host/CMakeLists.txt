cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(coupled_host LANGUAGES CXX)

if(NOT TARGET kmiso::core)
  find_package(kmiso 0.1 REQUIRED)
endif()

add_executable(coupled_host main.cpp)
target_link_libraries(coupled_host PRIVATE kmiso::kmiso)
