# kmiso uses MPI's C interface only.
find_package(MPI REQUIRED COMPONENTS C)
if(NOT DEFINED HDF5_PREFER_PARALLEL)
  set(HDF5_PREFER_PARALLEL ON)
endif()
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C HL)
find_package(fmt 9 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(yaml-cpp REQUIRED)

# The target has had a namespace since yaml-cpp 0.8.
set(KMISO_YAML_TARGET $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
