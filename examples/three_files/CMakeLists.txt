cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(three_files LANGUAGES CXX)

if(NOT TARGET kmiso::core)
  find_package(kmiso 0.1 REQUIRED)
endif()

add_executable(three_files cooling.cpp main.cpp table.cpp)
target_link_libraries(three_files PRIVATE kmiso::kmiso)
