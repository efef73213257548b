configure_file(kmiso/core/version.hpp.in kmiso/core/version.hpp @ONLY)

# The part without kernels, which a GPU build can leave to the host compiler.
add_library(kmiso_host
  kmiso/core/communicator.cpp
  kmiso/core/config/config.cpp
  kmiso/core/config/input.cpp
  kmiso/core/config/key.cpp
  kmiso/core/config/yaml_text.cpp
  kmiso/core/decomposition.cpp
  kmiso/core/device_faults.cpp
  kmiso/core/files.cpp
  kmiso/core/grid.cpp
  kmiso/core/hdf5_file.cpp
  kmiso/core/host.cpp
  kmiso/core/plug_in.cpp
  kmiso/core/shared_file.cpp)
target_include_directories(kmiso_host PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(kmiso_host PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_compile_features(kmiso_host PUBLIC cxx_std_20)
target_link_libraries(kmiso_host
  PUBLIC MPI::MPI_C
  PRIVATE kmiso_own_flags fmt::fmt ${HDF5_HL_LIBRARIES} HDF5::HDF5 ${KMISO_YAML_TARGET})

add_library(kmiso_core
  kmiso/core/checksum.cpp
  kmiso/core/device.cpp
  kmiso/core/field_guard.cpp
  kmiso/core/field_transfer.cpp
  kmiso/core/halo.cpp
  kmiso/core/launch.cpp
  kmiso/core/layout.cpp
  kmiso/core/memory.cpp
  kmiso/core/placement.cpp
  kmiso/core/profile.cpp
  kmiso/core/runtime.cpp
  kmiso/core/triad.cpp)
target_link_libraries(kmiso_core
  PUBLIC kmiso_host kmiso_kokkos kmiso_kernel_flags
  PRIVATE kmiso_own_flags fmt::fmt)
add_library(kmiso::core ALIAS kmiso_core)
