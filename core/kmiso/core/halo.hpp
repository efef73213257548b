#pragma once

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/field.hpp"

namespace kmiso {

/// What MPI says of the pointers of this build's GPU; nothing if it cannot be asked.
std::optional<bool> mpi_takes_device_memory();

/// The memory in which halos go to MPI.
enum class HaloPath { automatic, host, device };

/// `automatic` becomes `device` only if MPI says that it takes that. Throws InputError if `device`
/// is wanted and MPI says that it does not.
HaloPath choose_path(HaloPath wanted);

/// The ghost cells beyond one face. They include the ghost cells of earlier axes, so that filling
/// x, then y, then z leaves edges and corners valid.
Box ghost_slab(const Layout& layout, int axis, Side side);

/// Fills ghost cells from neighbouring blocks and periodic images. Its buffers are made once.
template <class Real>
class Halo {
 public:
  /// Serves fields of this layout with up to `components`. `ranks` must outlive it.
  Halo(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
       const Layout& layout, int components, HaloPath path = HaloPath::automatic);

  /// Fills one axis' ghost cells, apart from those beyond a physical boundary.
  void exchange(const Field<Real>& field, int axis) const;
  void exchange(const Field<Real>& field) const;

  /// The number of values in the buffers.
  static std::int64_t buffer_size(const Decomposition& block, const Layout& layout, int components);

 private:
  ExecutionSpace space_;
  const Communicator& ranks_;
  Decomposition block_;
  // Only one of the two is allocated. Kernels pack straight into either.
  Kokkos::View<Real*, MemorySpace> device_buffer_;
  Kokkos::View<Real*, PinnedSpace> host_buffer_;
};

extern template class Halo<float>;
extern template class Halo<double>;

}  // namespace kmiso
