#include "kmiso/core/message_buffer.hpp"

#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include "kmiso/core/error.hpp"

namespace kmiso {
namespace {

/// What MPI says of the pointers of this build's GPU; nothing if it cannot be asked.
std::optional<bool> mpi_takes_device_memory() {
#if defined(KOKKOS_ENABLE_CUDA) && \
    (defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA))
  return MPIX_Query_cuda_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  return MPIX_Query_rocm_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  return MPIX_Query_hip_support() == 1;
#else
  return std::nullopt;
#endif
}

}  // namespace

HaloPath choose_path(HaloPath wanted) {
  const std::optional<bool> takes = mpi_takes_device_memory();
  if (wanted == HaloPath::device && takes == false) {
    throw InputError(
        "mpi.halo_path is device, but this MPI says that it is not GPU-aware, and would crash. "
        "Leave the key out, or build with a GPU-aware MPI");
  }
  if (wanted != HaloPath::automatic) return wanted;
  return takes == true ? HaloPath::device : HaloPath::shared;
}

HaloPath read_halo_path(const Config& config) {
  const auto name = config.get<std::string>("mpi.halo_path");
  return choose_path(name == "host"     ? HaloPath::host
                     : name == "device" ? HaloPath::device
                     : name == "shared" ? HaloPath::shared
                                        : HaloPath::automatic);
}

}  // namespace kmiso
