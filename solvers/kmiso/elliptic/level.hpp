#pragma once

#include "kmiso/core/halo.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/core/values.hpp"
#include "kmiso/elliptic/algebra.hpp"
#include "kmiso/elliptic/level_axis.hpp"

namespace kmiso::detail {

using LevelAxes = std::array<LevelAxis, 3>;

Layout layout_of(const LevelAxes& axes);

/// An item for each own cell of each axis, for kernels.
template <class Item>
class AxisTables {
 public:
  /// `make(axis)` gives the items of one.
  template <class Make>
  AxisTables(const ExecutionSpace& space, const Make& make) {
    std::vector<Item> all;
    for (int axis = 0; axis < 3; ++axis) {
      starts_[axis] = all.size();
      for (const Item& item : make(axis)) all.push_back(item);
    }
    items_ = for_kernels("kmiso::elliptic::axes", all, space);
  }

  Vec3<const Item*> span() const {
    return {items_.data() + starts_[0], items_.data() + starts_[1], items_.data() + starts_[2]};
  }

 private:
  Kokkos::View<Item*, MemorySpace> items_;
  std::array<std::size_t, 3> starts_{};
};

/// The finite-volume form of a·u − ∇·(k∇u) on one grid. Each row is for a whole cell, so the matrix
/// is symmetric. It acts on the storage of a field, and has empty rows for all but the interior.
class Level {
 public:
  /// `ranks` has one rank for each block of the axes, and must outlive it.
  Level(const ExecutionSpace& space, const Communicator& ranks, const LevelAxes& axes,
        HaloPath path);

  /// The memory of its matrix and coefficients, in components of its fields.
  static double components(int dimensions) { return 3.5 + 1.5 * (1 + 2 * dimensions); }

  const LevelAxes& axes() const { return axes_; }
  const Layout& layout() const { return coefficients_.layout(); }
  Vec3<const CellLinks*> links() const { return links_.span(); }
  /// a and k. `assemble` takes them up.
  const Field<double>& coefficients() const { return coefficients_; }
  const Field<double>& inverse_diagonal() const { return inverse_diagonal_; }

  void assemble() const;
  void multiply(const Field<double>& from, const Field<double>& to) const;
  /// Fills the ghost cells that belong to other ranks. Tables reach those of a periodic image.
  void exchange(const Field<double>& field) const;
  const Halo<double>& halo() const { return halo_; }

 private:
  ExecutionSpace space_;
  LevelAxes axes_;
  AxisTables<CellLinks> links_;
  Field<double> coefficients_;
  Field<double> inverse_diagonal_;
  algebra::Matrix matrix_;
  Halo<double> halo_;
};

}  // namespace kmiso::detail
