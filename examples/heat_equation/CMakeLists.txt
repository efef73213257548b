cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type")
project(heat_equation LANGUAGES CXX)

if(NOT TARGET kmiso::core)
  find_package(kmiso 0.1 REQUIRED)
endif()

add_executable(heat_equation main.cpp)
target_link_libraries(heat_equation PRIVATE kmiso::core)
