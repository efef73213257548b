configure_file(kmiso/core/version.hpp.in kmiso/core/version.hpp @ONLY)

kmiso_add_library(kmiso_core core kmiso_core
  kmiso/core/checksum.cpp
  kmiso/core/decomposition.cpp
  kmiso/core/device.cpp
  kmiso/core/field_guard.cpp
  kmiso/core/field_transfer.cpp
  kmiso/core/halo.cpp
  kmiso/core/launch.cpp
  kmiso/core/layout.cpp
  kmiso/core/memory.cpp
  kmiso/core/message_buffer.cpp
  kmiso/core/metric.cpp
  kmiso/core/placement.cpp
  kmiso/core/profile.cpp
  kmiso/core/runtime.cpp
  kmiso/core/shared_memory.cpp
  kmiso/core/triad.cpp)
kmiso_add_host_part(kmiso_core_host kmiso_core
  kmiso/core/communicator.cpp
  kmiso/core/config/config.cpp
  kmiso/core/config/input.cpp
  kmiso/core/config/key.cpp
  kmiso/core/config/yaml_text.cpp
  kmiso/core/device_faults.cpp
  kmiso/core/files.cpp
  kmiso/core/grid.cpp
  kmiso/core/hdf5_file.cpp
  kmiso/core/host.cpp
  kmiso/core/mailboxes.cpp
  kmiso/core/plug_in.cpp
  kmiso/core/shared_file.cpp
  kmiso/core/stretching.cpp)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS kmiso/*.hpp)
target_sources(kmiso_core PUBLIC FILE_SET HEADERS
  BASE_DIRS ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}
  FILES ${headers} ${CMAKE_CURRENT_BINARY_DIR}/kmiso/core/version.hpp)
target_compile_definitions(kmiso_core PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(kmiso_core
  PUBLIC kmiso::kokkos MPI::MPI_C kmiso_kernel_flags
  PRIVATE $<BUILD_INTERFACE:kmiso_own_flags> kmiso::dependencies)
kmiso_precompile(kmiso_core)
