#pragma once

#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/values.hpp"

namespace kmiso {

/// Where a block's cells are in the domain, for kernels. It works from global indices, so no
/// position depends on the rank layout.
class Geometry {
 public:
  explicit Geometry(const Decomposition& block) {
    for (int axis = 0; axis < 3; ++axis) {
      lower_[axis] = block.grid()[axis].lower;
      spacing_[axis] = block.grid()[axis].spacing();
      offset_[axis] = block.offset()[axis];
    }
  }

  KOKKOS_INLINE_FUNCTION Vec3<int> global_index(int i, int j, int k) const {
    return offset_ + Vec3<int>{i, j, k};
  }

  /// The coordinate of the cell with a local index along one axis.
  KOKKOS_INLINE_FUNCTION double coordinate(int axis, int index) const {
    return lower_[axis] + (offset_[axis] + index + 0.5) * spacing_[axis];
  }

  template <class Real = double>
  KOKKOS_INLINE_FUNCTION Vec3<Real> centre(int i, int j, int k) const {
    return {static_cast<Real>(coordinate(0, i)), static_cast<Real>(coordinate(1, j)),
            static_cast<Real>(coordinate(2, k))};
  }

 private:
  Vec3<double> lower_;
  Vec3<double> spacing_;
  Vec3<int> offset_;
};

}  // namespace kmiso
