#pragma once

#include <array>
#include <functional>

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/halo.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso {

enum class Face { x_lower, x_upper, y_lower, y_upper, z_lower, z_upper };

inline int face_index(int axis, Side side) { return 2 * axis + (side == Side::lower ? 0 : 1); }

/// In the order of `Face`.
using FaceFlags = std::array<bool, 6>;

enum class BoundaryKind {
  outflow,     ///< Each field is mirrored evenly.
  conducting,  ///< A rigid, perfectly conducting wall: the normal v and B are odd.
  symmetry,    ///< A mirror plane: the normal v, the tangential B and the cleaning scalar are odd.
  fixed,       ///< The ghost cells keep their initial values.
};

inline constexpr std::array<const char*, 4> boundary_names = {"outflow", "conducting", "symmetry",
                                                              "fixed"};

/// The ghost cells beyond one physical face of a block, and their mirror images inside it.
struct GhostSlab {
  Box cells;
  int axis;
  int mirror_sum;  ///< A ghost's index along the axis, plus that of its image.

  GhostSlab(const Layout& layout, int face_axis, Side side)
      : cells(ghost_slab(layout, face_axis, side)),
        axis(face_axis),
        mirror_sum(side == Side::lower ? -1 : 2 * layout.cells(face_axis) - 1) {}

  KOKKOS_INLINE_FUNCTION Vec3<int> image(int i, int j, int k) const {
    return {axis == 0 ? mirror_sum - i : i, axis == 1 ? mirror_sum - j : j,
            axis == 2 ? mirror_sum - k : k};
  }
};

template <class Real>
struct BoundaryTask {
  const ExecutionSpace& space;
  const Geometry& geometry;
  const GhostSlab& slab;
  const Field<Real>& state;
  double time;
};

/// Sets all fields in the task's slab.
template <class Real>
using Boundary = std::function<void(const BoundaryTask<Real>&)>;

/// All ranks call it together as a simulation is set up, also those without that face.
template <class Real>
using BoundaryMaker = std::function<Boundary<Real>(const Site&, Face)>;

/// Sets each component of a slab to its image, with this sign.
template <class Real>
void mirror_all(const ExecutionSpace& space, const GhostSlab& slab, const Field<Real>& field,
                int sign);

/// For each kind but `fixed`. That of `outflow` serves any field.
template <class Real>
Boundary<Real> mirror_boundary(BoundaryKind kind);

/// Keeps the ghost cells of the first field that it sees, after `first_fill`, which may be null.
template <class Real>
Boundary<Real> fixed_boundary(const Boundary<Real>& first_fill);

template <class Function, class Real>
concept BoundaryFunction = requires(const Function& function, Primitive<Real> image,
                                    Vec3<Real> at) {
  { function(image, at, Real{}) } -> std::same_as<Primitive<Real>>;
};

/// Sets each ghost cell to function(state of its image, its own position, time).
template <class Real, class Function>
struct BoundaryKernel {
  Function function;
  GhostSlab slab;
  Geometry geometry;
  FieldSpan<Real> state;
  Real time;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Vec3<int> image = slab.image(i, j, k);
    const Primitive<Real> inside = read_cell(state, image.x, image.y, image.z);
    write_cell(state, i, j, k, function(inside, geometry.centre<Real>(i, j, k), time));
  }
};

template <class Real, class Function>
Boundary<Real> pointwise_boundary(const Function& function) {
  return [function](const BoundaryTask<Real>& task) {
    for_each("kmiso::boundary::pointwise", task.space, task.slab.cells,
             BoundaryKernel<Real, Function>{function, task.slab, task.geometry, task.state.span(),
                                            static_cast<Real>(task.time)});
  };
}

}  // namespace kmiso
