#pragma once

#include "kmiso/boundaries/boundary.hpp"

namespace kmiso::detail {

/// Fills the ghost cells of a block's fields from its neighbours, and from a boundary on each of
/// its physical faces. Those start as even mirrors.
template <class Real>
class GhostFiller {
 public:
  GhostFiller(const Site& site, const Layout& layout, int components, HaloPath path)
      : site_(site),
        geometry_(site.block),
        halo_(site.space, site.ranks, site.block, layout, components, path) {
    for (int face = 0; face < 6; ++face) set(face, even_mirror_);
  }

  /// Has no effect unless the face is a physical one of this block.
  void set(int face, const Boundary<Real>& boundary) {
    const bool is_physical = site_.block.grid()[face / 2].active() &&
                             !site_.block.neighbour(face / 2, static_cast<Side>(face % 2));
    if (is_physical) boundaries_[face] = boundary;
  }

  void fill_along(int axis, const Field<Real>& field, double time, bool only_mirrors = false,
                  const Meanwhile& meanwhile = {}) const {
    halo_.exchange(field, axis, meanwhile);
    for (const Side side : {Side::lower, Side::upper}) {
      if (const Boundary<Real>& own = boundaries_[face_index(axis, side)]) {
        (only_mirrors ? even_mirror_ : own)(
            {site_.space, geometry_, GhostSlab(field.layout(), axis, side), field, time});
      }
    }
  }

  void fill(const Field<Real>& field, double time = 0, bool only_mirrors = false) const {
    for (int axis = 0; axis < 3; ++axis) fill_along(axis, field, time, only_mirrors);
  }

  const Halo<Real>& halo() const { return halo_; }

 private:
  Site site_;
  Geometry geometry_;
  Halo<Real> halo_;
  Boundary<Real> even_mirror_ = mirror_boundary<Real>(BoundaryKind::outflow);
  std::array<Boundary<Real>, 6> boundaries_;
};

}  // namespace kmiso::detail
