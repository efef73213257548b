// The kernels that move a passive scalar along one axis. The mass moves with it, from sweep to
// sweep (Easter 1993), so a uniform scalar stays uniform. Masses are per area and mean width.
#pragma once

#include "kmiso/core/minmod.hpp"
#include "kmiso/core/widths.hpp"

namespace kmiso::detail {

/// The largest share of its mass that leaves a cell in a step.
template <class Real>
struct Turnover {
  const Real* density;
  const Real* moved[3];
  StencilRange range;
  Widths<Real> widths;
  int dimensions;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& cell) const {
    T out{};
    T net{};
    add<0>(cell, out, net);
    if (dimensions > 1) add<1>(cell, out, net);
    if (dimensions > 2) add<2>(cell, out, net);
    const T least = simd::load<T>(density + cell.offset) - simd::max(net, T{});
    return least > T{} ? out * simd::reciprocal(least) : simd::all<T>(HUGE_VAL);
  }

  template <int Axis, class T>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Cell& cell, T& out, T& net) const {
    const T above = simd::load<T>(moved[Axis] + cell.offset);
    const T below = simd::load<T>(moved[Axis] + cell.offset - range.strides[Axis]);
    const T fineness = widths.template fineness<T, Axis>(cell.index[Axis]);
    out += fineness * (simd::max(above, T{}) - simd::min(below, T{}));
    net += fineness * (above - below);
  }
};

/// Advects at third order (Leonard 1991) with a share of the moved mass, or else diffuses. The sums
/// are the changes of ρ and ρc.
template <class RealType, int SweepAxis>
struct ScalarSweep {
  using Real = RealType;
  template <class T>
  struct Point {
    T value;
    T density;
    T moved;
  };
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = 2;
  static constexpr int components = 2;
  static constexpr int first_axis = SweepAxis;
  static constexpr int last_axis = SweepAxis;

  const Real* values;
  const Real* density;
  const Real* moved;
  Real* new_values;
  Real* new_density;  ///< Or null.
  std::int64_t stride;
  Widths<Real> widths;
  Real share;
  Real diffusion;  ///< The diffusivity times the step, or 0.

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t /*offset*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t /*offset*/) const {}

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    return {simd::load<T>(values + offset), simd::load<T>(density + offset),
            share * simd::load<T>(moved + offset)};
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Values<T, 2> face(const Values<Point<T>, 4>& cells,
                                                const Cell& below) const {
    const Point<T>& left = cells[1];
    const Point<T>& right = cells[2];
    if (diffusion > 0) {
      const T density_on_face =
          2 * left.density * (right.density * simd::reciprocal(left.density + right.density));
      const T mixed = diffusion * widths.over_mean(Axis) * widths.template over_gap<T, Axis>(below);
      return {{T{}, mixed * density_on_face * (left.value - right.value)}};
    }
    const auto rises = left.moved > T{};
    const T own = rises ? left.value : right.value;
    const T ahead = (rises ? right.value : left.value) - own;
    const T behind = own - (rises ? cells[0].value : cells[3].value);
    const T per_mass = (rises ? widths.template fineness<T, Axis>(below.index[Axis])
                              : widths.template fineness<T, Axis>(below.index[Axis] + 1)) *
                       simd::reciprocal(rises ? left.density : right.density);
    const T leaves = simd::abs(left.moved) * per_mass;
    const T stays = 1 - leaves - simd::max(rises ? -cells[0].moved : right.moved, T{}) * per_mass;
    const T unlimited =
        (1 - leaves) * ((2 - leaves) * ahead + (1 + leaves) * behind) * Real(1.0 / 6);
    // What stays in the cell must not pass the value behind it.
    const T bearable =
        leaves > stays ? behind * simd::max(stays, T{}) * simd::reciprocal(leaves) : behind;
    return {{left.moved, left.moved * (own + simd::minmod(unlimited, ahead, bearable))}};
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& cell) const {
    return -widths.template fineness<T, Axis>(cell.index[Axis]);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Values<T, 2>& change) const {
    const T own = simd::load<T>(values + cell.offset);
    const T below = simd::load<T>(values + cell.offset - stride);
    const T above = simd::load<T>(values + cell.offset + stride);
    const T mass = simd::load<T>(density + cell.offset) + change[0];
    const T mixed = own + (change[1] - own * change[0]) * simd::reciprocal(mass);
    // Only rounding meets these bounds.
    simd::store(new_values + cell.offset,
                simd::min(simd::max(mixed, simd::min(simd::min(below, above), own)),
                          simd::max(simd::max(below, above), own)));
    if (new_density != nullptr) simd::store(new_density + cell.offset, mass);
    return T{};
  }
};

}  // namespace kmiso::detail
