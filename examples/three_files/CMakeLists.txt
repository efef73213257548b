# Device data, a class that uses it and their driver, in three source files. Linking kmiso is all
# that a GPU build needs.
cmake_minimum_required(VERSION 3.25)
project(three_files LANGUAGES C CXX)

if(NOT TARGET kmiso::kmiso)
  add_subdirectory(../.. kmiso EXCLUDE_FROM_ALL)
endif()

add_executable(three_files cooling.cpp main.cpp table.cpp)
target_link_libraries(three_files PRIVATE kmiso::kmiso)
