// What the CPU and GPU loop shapes of a stencil share. `stencil.hpp` describes the kernel.
#pragma once

#include <cstdint>

#include "kmiso/core/layout.hpp"
#include "kmiso/core/values.hpp"

namespace kmiso {

enum class Stencil {
  centred,  ///< Differences of the points on either side of a cell.
  faces,    ///< The difference of the fluxes through a cell's two faces.
};

/// A cell, or the first of a pack of cells.
struct Cell {
  std::int64_t offset;  ///< From cell (0, 0, 0), in any field of the layout.
  int index[3];         ///< Along the storage axes.

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Cell moved(int cells, std::int64_t stride) const {
    Cell other = *this;
    other.offset += cells * stride;
    other.index[Axis] += cells;
    return other;
  }
};

namespace detail {

/// The interior of a layout or a part of it, along its storage axes.
struct StencilRange {
  int begin[3] = {};
  int extent[3];
  std::int64_t strides[3];

  explicit StencilRange(const Layout& layout) {
    for (int axis = 0; axis < 3; ++axis) {
      extent[axis] = layout.cells(layout.axis_of(axis));
      strides[axis] = layout.stride(layout.axis_of(axis));
    }
  }

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride() const {
    return Axis == 0 ? 1 : strides[Axis];
  }

  /// The indices count from the beginning.
  KOKKOS_FORCEINLINE_FUNCTION Cell cell(int i, int j, int k) const {
    j += begin[1];
    k += begin[2];
    return {i + j * strides[1] + k * strides[2], {i, j, k}};
  }
};

KOKKOS_FORCEINLINE_FUNCTION constexpr int pieces(int extent, int piece) {
  return (extent + piece - 1) / piece;
}

template <class Kernel, int Axis>
inline constexpr bool runs_along = Kernel::first_axis <= Axis&& Axis <= Kernel::last_axis;

template <class Kernel>
inline constexpr bool has_faces = Kernel::stencil == Stencil::faces;

template <class Kernel, class T>
using Terms = Values<T, Kernel::components>;

/// The points around a face. A centred stencil needs none, but an array cannot be empty.
template <class Kernel, class T>
using Window =
    Values<typename Kernel::template Point<T>, has_faces<Kernel> ? 2 * Kernel::reach : 1>;

/// The points around a cell's upper face.
template <class T, int Axis, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION Window<Kernel, T> gather(const Kernel& kernel,
                                                     const StencilRange& range,
                                                     std::int64_t offset) {
  Window<Kernel, T> window;
  KMISO_UNROLL
  for (int n = 0; n < 2 * Kernel::reach; ++n) {
    const int distance = n + 1 - Kernel::reach;
    window[n] = kernel.template point<T, Axis>(offset + distance * range.template stride<Axis>());
  }
  return window;
}

template <class T, int Axis, class Kernel>
KOKKOS_FORCEINLINE_FUNCTION Terms<Kernel, T> upper_face(const Kernel& kernel,
                                                        const StencilRange& range,
                                                        const Cell& cell) {
  return kernel.template face<T, Axis>(gather<T, Axis>(kernel, range, cell.offset), cell);
}

/// sum += weight·(upper − lower). All backends add terms in one order, and so round alike.
template <class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION void add_difference(bool first, T weight, const Values<T, Count>& upper,
                                                const Values<T, Count>& lower,
                                                Values<T, Count>& sum) {
  KMISO_UNROLL
  for (int c = 0; c < Count; ++c) {
    const T difference = upper[c] - lower[c];
    sum[c] = first ? weight * difference : simd::mul_add(weight, difference, sum[c]);
  }
}

template <int Axis, class Kernel, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_faces(const Kernel& kernel, const Cell& cell,
                                           const Terms<Kernel, T>& upper,
                                           const Terms<Kernel, T>& lower, Terms<Kernel, T>& sum) {
  add_difference(Axis == Kernel::first_axis, kernel.template weight<T, Axis>(cell), upper, lower,
                 sum);
}

/// Adds a centred difference, given the point at each signed distance from the cell.
template <int Axis, class Kernel, class T, class PointAt, int Count>
KOKKOS_FORCEINLINE_FUNCTION void add_centred(T weight, const PointAt& point_at,
                                             Values<T, Count>& sum) {
  KMISO_UNROLL
  for (int distance = Kernel::reach; distance > 0; --distance) {
    add_difference(Axis == Kernel::first_axis && distance == Kernel::reach,
                   Kernel::coefficient(distance) * weight, point_at(distance), point_at(-distance),
                   sum);
  }
}

/// Adds a centred term without help from neighbouring cells.
template <int Axis, class Kernel, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_afresh(const Kernel& kernel, const StencilRange& range,
                                            const Cell& cell, Terms<Kernel, T>& sum) {
  [[maybe_unused]] const std::int64_t stride = range.template stride<Axis>();
  if constexpr (Kernel::reach > 0) {
    add_centred<Axis, Kernel>(
        kernel.template weight<T, Axis>(cell),
        [&](int distance) {
          return kernel.template point<T, Axis>(cell.offset + distance * stride);
        },
        sum);
  }
}

}  // namespace detail
}  // namespace kmiso
