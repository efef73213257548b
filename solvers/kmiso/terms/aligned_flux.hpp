// The kernels of ρ ∂e/∂t = ∇·(u u·∇e), where the *path* u lies along the field, and its square is
// the conductivity over the specific heat. Vectors are in the order of the storage axes.
#pragma once

#include "kmiso/core/elementary.hpp"
#include "kmiso/core/minmod.hpp"
#include "kmiso/core/widths.hpp"
#include "kmiso/terms/rate_access.hpp"

namespace kmiso::detail {

template <class Real>
struct PathKernel {
  WholeField<Real> field;
  const Real* density;
  const Real* energy;
  Real* paths[3];
  StencilRange range;
  Widths<Real> widths;
  int dimensions;
  Real log_factor;  ///< |u| = exp(log_factor + power · ln e), before saturation.
  Real power;
  Real per_saturation;  ///< ρe√e over the saturated flux, or 0.

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    using simd::abs;
    const Cell cell = range.cell(i, j, k);
    Vec3<T> along = field.template load<T>(cell.offset);
    // Scaled first, so that the square of a weak field does not underflow.
    const T least = simd::all<T>(std::numeric_limits<Real>::min());
    const T largest = simd::max(simd::max(abs(along.x), abs(along.y)), abs(along.z));
    along = simd::reciprocal(simd::max(largest, least)) * along;
    along = simd::reciprocal(simd::sqrt(simd::max(dot(along, along), simd::all<T>(0.5)))) * along;

    const T own = simd::load<T>(energy + cell.offset);
    const T limit = simd::all<T>(simd::exp_range<Real>);
    T size = simd::exp(simd::min(simd::max(log_factor + power * simd::log(own), -limit), limit));
    if (per_saturation > 0) {
      // A mean of the two one-sided slopes also sees the flux out of a peak.
      const Vec3<T> per_width = widths.template over_each<T>(cell);
      T above{};
      T below{};
      KMISO_UNROLL
      for (int m = 0; m < 3; ++m) {
        if (m >= dimensions) continue;
        above += along[m] * per_width[m] *
                 (simd::load<T>(energy + cell.offset + range.strides[m]) - own);
        below += along[m] * per_width[m] *
                 (own - simd::load<T>(energy + cell.offset - range.strides[m]));
      }
      const T per_length = Real(0.5) * (abs(above) + abs(below)) * simd::reciprocal(own);
      const T per_speed = simd::reciprocal(simd::load<T>(density + cell.offset) * simd::sqrt(own));
      size *= simd::reciprocal(
          simd::sqrt(1 + per_saturation * (size * per_length) * (size * per_speed)));
    }
    KMISO_UNROLL
    for (int m = 0; m < 3; ++m) {
      if (m < dimensions) simd::store(paths[m] + cell.offset, size * along[m]);
    }
  }
};

/// The inverse of the longest stable Euler step.
template <class Real>
struct ConductionRate {
  const Real* density;
  const Real* paths[3];
  StencilRange range;
  Widths<Real> widths;
  int dimensions;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& cell) const {
    T sum = through_faces<T, 0>(cell);
    if (dimensions > 1) sum += through_faces<T, 1>(cell);
    if (dimensions > 2) sum += through_faces<T, 2>(cell);
    return sum * simd::reciprocal(simd::load<T>(density + cell.offset));
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T through_faces(const Cell& cell) const {
    T sum{};
    KMISO_UNROLL
    for (int side = -1; side <= 0; ++side) {
      const Cell below = cell.moved<Axis>(side, range.strides[Axis]);
      Vec3<T> per_length = widths.template over_each<T>(cell);
      per_length[Axis] = widths.template over_gap<T, Axis>(below);
      Vec3<T> path;
      KMISO_UNROLL
      for (int m = 0; m < 3; ++m) {
        if (m >= dimensions) continue;
        const Real* const own = paths[m] + below.offset;
        path[m] =
            Real(0.5) * simd::abs(simd::load<T>(own) + simd::load<T>(own + range.strides[Axis]));
      }
      sum += path[Axis] * dot(path, per_length);
    }
    return sum * widths.template over<T, Axis>(cell);
  }
};

/// next = now + momentum·(now − before) + duration·(the rate of change), where `next` replaces
/// `before`. Limited slopes along the faces keep heat from flowing uphill (Sharma & Hammett 2007).
template <class RealType, int Dimensions>
struct ConductionStage {
  using Real = RealType;
  template <class T>
  struct Point {
    T energy;
    Vec3<T> path;
    Vec3<T> jumps;
  };
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = 1;
  static constexpr int components = 1;
  static constexpr int first_axis = 0;
  static constexpr int last_axis = Dimensions - 1;

  ConductionRate<Real> medium;
  const Real* now;
  Real* before;
  Real momentum;
  Real duration;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t /*offset*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t /*offset*/) const {}

  /// Van Leer's monotonised central limiter.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T limited(T one, T other) {
    return simd::minmod(Real(0.5) * (one + other), one + one, other + other);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    Point<T> cell{simd::load<T>(now + offset), {}, {}};
    KMISO_UNROLL
    for (int m = 0; m < Dimensions; ++m) {
      cell.path[m] = simd::load<T>(medium.paths[m] + offset);
      if (m == Axis) continue;
      const std::int64_t stride = medium.range.strides[m];
      cell.jumps[m] = limited(simd::load<T>(now + offset + stride) - cell.energy,
                              cell.energy - simd::load<T>(now + offset - stride));
    }
    return cell;
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Values<T, 1> face(const Values<Point<T>, 2>& cells,
                                                const Cell& below) const {
    const Vec3<T> path = cells[0].path + cells[1].path;
    const Vec3<T> per_width = medium.widths.template over_each<T>(below);
    T slope = path[Axis] * medium.widths.template over_gap<T, Axis>(below) *
              (cells[1].energy - cells[0].energy);
    KMISO_UNROLL
    for (int m = 0; m < Dimensions; ++m) {
      if (m != Axis)
        slope = simd::mul_add(path[m] * per_width[m], limited(cells[0].jumps[m], cells[1].jumps[m]),
                              slope);
    }
    return {{path[Axis] * slope}};
  }

  /// A quarter, since a face takes the sum of two paths.
  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& cell) const {
    return duration / 4 * medium.widths.template over<T, Axis>(cell);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Values<T, 1>& heat) const {
    const T own = simd::load<T>(now + cell.offset);
    T change = heat[0] * simd::reciprocal(simd::load<T>(medium.density + cell.offset));
    if (momentum != 0) change += momentum * (own - simd::load<T>(before + cell.offset));
    simd::store(before + cell.offset, own + change);
    return T{};
  }
};

}  // namespace kmiso::detail
