// Memory that both kernels and MPI can reach.
#pragma once

#include <mpi.h>

#include <optional>

#include "kmiso/core/config/config.hpp"
#include "kmiso/core/kokkos.hpp"

namespace kmiso {

/// The memory in which halos go to MPI. With `shared`, neighbours on one host read each other's.
enum class HaloPath { automatic, host, device, shared };

/// `automatic` becomes `device` only if MPI says that it takes that, and else `shared`. Throws
/// InputError if `device` is wanted and MPI says that it does not.
HaloPath choose_path(HaloPath wanted);

/// The path that the key `mpi.halo_path` chooses.
HaloPath read_halo_path(const Config& config);

template <class Real>
MPI_Datatype mpi_type() {
  return sizeof(Real) == sizeof(double) ? MPI_DOUBLE : MPI_FLOAT;
}

/// Values that start as zero. Fence before MPI reads or overwrites them.
template <class Real>
class MessageBuffer {
 public:
  MessageBuffer() = default;
  /// `path` is not `automatic`.
  MessageBuffer(const std::string& label, const ExecutionSpace& space, std::int64_t size,
                HaloPath path) {
    if (path == HaloPath::device) {
      on_device_ = decltype(on_device_)(Kokkos::view_alloc(space, label), size);
    } else {
      on_host_ = decltype(on_host_)(label, size);
    }
  }

  Real* data() const { return on_device_.size() > 0 ? on_device_.data() : on_host_.data(); }
  std::int64_t size() const { return on_device_.size() + on_host_.size(); }

 private:
  Kokkos::View<Real*, MemorySpace> on_device_;
  Kokkos::View<Real*, PinnedSpace> on_host_;
};

}  // namespace kmiso
