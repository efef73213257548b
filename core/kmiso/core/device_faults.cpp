#include "kmiso/core/device_faults.hpp"

#include <fmt/format.h>

namespace kmiso::detail {

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string cuda_fault(const CudaFacts& facts) {
  const char* const get_a_gpu =
      "Run on a node with a GPU (with Slurm, add --gpus=1; in a container, --gpus all or --nv), or "
      "use a CPU build";
  if (facts.driver_version == 0) {
    return fmt::format("this is a CUDA build, but there is no NVIDIA driver here. {}", get_a_gpu);
  }
  if (facts.driver_is_too_old) {
    return fmt::format(
        "the NVIDIA driver is too old: it supports CUDA {}, and this build needs {}. Update the "
        "driver, or build Kokkos and kmiso with an older CUDA",
        cuda_version_text(facts.driver_version), cuda_version_text(facts.runtime_version));
  }
  if (facts.device_count == 0 && facts.visible_devices) {
    return fmt::format(
        "no GPU is visible, and CUDA_VISIBLE_DEVICES is '{}'. Unset it, or list GPUs that "
        "nvidia-smi -L shows",
        *facts.visible_devices);
  }
  if (!facts.error.empty()) {
    return fmt::format(
        "CUDA cannot use the GPU: {}. See whether nvidia-smi works, and whether "
        "another process holds the GPU",
        facts.error);
  }
  if (facts.device_count == 0) return fmt::format("there is no GPU here. {}", get_a_gpu);
  if (facts.built_capability <= facts.device_capability) return "";
  return fmt::format(
      "this build is for a newer GPU (sm_{0}) than the {1} here (sm_{2}). Build kmiso against a "
      "Kokkos for sm_{2}, as from: spack install kokkos +cuda +wrapper cuda_arch={2}",
      facts.built_capability, facts.device_name, facts.device_capability);
}

}  // namespace kmiso::detail
