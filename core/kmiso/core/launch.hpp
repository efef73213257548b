// The one place from which kmiso launches kernels, so that a fault can be traced to its kernel.
#pragma once

#include "kmiso/core/kokkos.hpp"

namespace kmiso::detail {

/// True in a checked build, or if the environment has KMISO_SYNC=1.
bool watches_kernels();

/// If kernels are watched, this waits for the device before and after the one that is launched
/// during its life. A fault then ends the process, since a GPU cannot be used after one.
class KernelWatch {
 public:
  KernelWatch(const char* label, const ExecutionSpace& space)
      : space_(watches_kernels() ? &space : nullptr) {
    if (space_ != nullptr) begin(label);
  }
  ~KernelWatch() {
    if (space_ != nullptr) end();
  }
  KernelWatch(const KernelWatch&) = delete;
  KernelWatch& operator=(const KernelWatch&) = delete;

 private:
  void begin(const char* label) const;
  void end() const;

  const ExecutionSpace* space_;
};

/// Prints a fault with the name of the kernel that is being watched, and ends the process.
[[noreturn]] void fail_in_kernel(const std::string& fault);

template <class Policy, class Functor>
void launch(const char* label, const Policy& policy, const Functor& functor) {
  const ExecutionSpace& space = policy.space();
  const KernelWatch watch(label, space);
  Kokkos::parallel_for(tool_label(label), policy, functor);
}

}  // namespace kmiso::detail
