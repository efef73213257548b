# Finds what kmiso links, apart from Kokkos. The installed package reads this file too.

# kmiso uses MPI's C interface only.
find_package(MPI REQUIRED COMPONENTS C)
if(NOT DEFINED HDF5_PREFER_PARALLEL)
  set(HDF5_PREFER_PARALLEL ON)
endif()
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C HL)
find_package(fmt 9 REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(kmiso::dependencies INTERFACE IMPORTED)
# yaml-cpp's target has had a namespace since 0.8. Before glibc 2.34, shm_open is in librt.
target_link_libraries(kmiso::dependencies INTERFACE fmt::fmt ${HDF5_HL_LIBRARIES} HDF5::HDF5
                      $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> rt)
