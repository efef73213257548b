cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(custom_problem LANGUAGES CXX)

if(NOT TARGET kmiso::core)
  find_package(kmiso 0.1 REQUIRED)
endif()

add_executable(custom_problem main.cpp)
target_link_libraries(custom_problem PRIVATE kmiso::kmiso)
