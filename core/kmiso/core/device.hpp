// All that kmiso asks of a GPU's own run-time library. The calls are slow, so ask once.
#pragma once

#include <string>

#include "kmiso/core/kokkos.hpp"

namespace kmiso {

/// Where kernels run: a GPU, or in a CPU build the host.
struct Device {
  std::string name;
  std::string architecture;
  int number = 0;        ///< Among those that this process sees.
  std::string identity;  ///< The same for all processes of a host that use this device.
  double total_bytes = 0;
  int multiprocessors = 0;  ///< In a CPU build, the cores that this process may use.
  std::string driver_version;
  std::string runtime_version;
  std::string caution;  ///< Not empty if the build is for an older GPU.
};

Device query_device(const ExecutionSpace& space);
/// Of the current GPU; infinity in a CPU build.
double free_device_bytes();

namespace detail {

/// For before Kokkos starts: the GPU for the process with this rank on its host, or -1 to leave
/// that to Kokkos. Throws a RunError with cause and cure if the build cannot run here.
int choose_device(int rank_on_host);

/// The address at which kernels can then reach some host memory, or null if they cannot.
void* show_to_kernels(void* on_host, std::size_t bytes);
/// Undoes that, when all kernels have ended.
void hide_from_kernels(void* on_host);

/// Waits for the kernels of `space`, and returns the device's error, or "".
std::string wait_for_device(const ExecutionSpace& space);

}  // namespace detail
}  // namespace kmiso
