#pragma once

#include <optional>
#include <string>

namespace kmiso::detail {

/// What CUDA says before Kokkos starts. Versions are 1000·major + 10·minor, and compute
/// capabilities 10·major + minor.
struct CudaFacts {
  int driver_version = 0;  ///< 0 if there is no driver.
  int runtime_version = 0;
  std::string error;  ///< From counting the devices; empty if that worked or found none.
  bool driver_is_too_old = false;
  int device_count = 0;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES
  std::string device_name;
  int device_capability = 0;
  int built_capability = 0;  ///< 0 if the compiler does not say.
};

/// Why the build cannot run here, and the cure; empty if it can.
std::string cuda_fault(const CudaFacts& facts);

/// Such as "13.0".
std::string cuda_version_text(int version);

}  // namespace kmiso::detail
