// Loops for kernels that sum differences along axes. The kernel is pointwise and written once;
// the loop shape, which decides what is kept and what is computed again, belongs to the backend.
//
// A kernel is a small value class with these members, where T is Real or a pack of them and
// Axis is a storage axis (see Layout):
//
//   Real, Point<T>               types
//   stencil, reach, components   the kind of stencil, its half-width, and the number of sums
//   first_axis, last_axis        the axes that it runs along
//   point<T, Axis>(offset)       what the stencil needs of one cell
//   coefficient(distance)        if centred: the factor of point(+distance) − point(−distance)
//   face<T, Axis>(points, cell)  if faces: the flux above a cell, amid 2·reach points
//   weight<T, Axis>(cell)        the factor of that axis' difference in the sum
//   finish(cell, sum)            stores the cell's result, and returns a value for the Peak
//   finish(cell, sum, point)     optional, for one axis: the same, given the cell's own point
//   prefetch_point(offset), prefetch_finish(offset)   name the memory that these will touch
#pragma once

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "kmiso/core/pack.hpp"

#ifdef KMISO_PACK_BYTES
#include "kmiso/core/stencil/host.hpp"
#else
#include "kmiso/core/stencil/device.hpp"
#endif

namespace kmiso {

/// Some planes of a 3-D block, or some rows of a 2-D one.
struct LayerRange {
  int first = 0;
  int end = INT_MAX;
};

/// Runs a kernel over the interior of a layout. Its outputs must not be among its inputs. A CPU
/// finishes whole packs, so the ghost cells of the outputs are undefined afterwards.
template <class Kernel>
void for_each_stencil(const char* label, const ExecutionSpace& space, const Layout& layout,
                      const Kernel& kernel, const Peak<typename Kernel::Real>& peak,
                      LayerRange layers = {}) {
  if (is_checked && Kernel::reach > layout.ghosts(layout.axis_of(Kernel::last_axis))) {
    throw std::logic_error(std::string(label) + " reaches past the ghost cells");
  }
  detail::StencilRange range(layout);
  const int last = layout.dimensions() - 1;
  range.begin[last] = layers.first;
  range.extent[last] = std::min(layers.end, range.extent[last]) - layers.first;
  detail::launch_stencil(label, space, range, kernel, peak.recorder());
}

/// Calls `use` with 0, 1 or 2 as a compile-time constant.
template <class Use>
void with_axis(int axis, const Use& use) {
  if (axis == 0) use(std::integral_constant<int, 0>{});
  if (axis == 1) use(std::integral_constant<int, 1>{});
  if (axis == 2) use(std::integral_constant<int, 2>{});
}

namespace detail {

/// A stencil that reaches no neighbour.
template <class RealType, class Body>
struct Pointwise {
  using Real = RealType;
  template <class T>
  using Point = Values<T, 1>;
  static constexpr Stencil stencil = Stencil::centred;
  static constexpr int reach = 0;
  static constexpr int components = 1;
  static constexpr int first_axis = 0;
  static constexpr int last_axis = 0;

  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t /*offset*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t /*offset*/) const {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Values<T, 1>& /*unused*/) const {
    return body.template operator()<T>(cell);
  }
};

/// A body for the cells from the one before the first along an axis.
template <int Axis, class Body>
struct FromBelow {
  Body body;
  std::int64_t stride;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& cell) const {
    return body.template operator()<T>(cell.moved<Axis>(-1, stride));
  }
};

}  // namespace detail

/// As `for_each_stencil`, for a body whose `T operator()<T>(cell)` reads all that it needs itself.
template <class Real, class Body>
void for_each_pack(const char* label, const ExecutionSpace& space, const Layout& layout,
                   const Body& body, const Peak<Real>& peak) {
  for_each_stencil(label, space, layout, detail::Pointwise<Real, Body>{body}, peak);
}

/// The same for each cell below a face along a storage axis, which includes the first ghost layer.
template <int Axis, class Real, class Body>
void for_each_face(const char* label, const ExecutionSpace& space, const Layout& layout,
                   const Body& body, const Peak<Real>& peak) {
  detail::StencilRange range(layout);
  ++range.extent[Axis];
  const detail::Pointwise<Real, detail::FromBelow<Axis, Body>> kernel{{body, range.strides[Axis]}};
  detail::launch_stencil(label, space, range, kernel, peak.recorder());
}

}  // namespace kmiso
