#pragma once

#include "kmiso/physics/state.hpp"

namespace kmiso::detail {

/// The slope-limited diffusion of Rempel (2014, ApJ 789, 132).
template <class T>
struct Limiter {
  T half_steepness;    ///< ε/2: a slope is at most ε times the smaller one-sided difference.
  T switch_steepness;  ///< h: how soon the diffusion fades as the profile becomes smooth.

  /// The part of `right - left` that diffuses through the face between these two cells. It has
  /// the sign of that jump and at most its size, at any scale of the values.
  KOKKOS_FORCEINLINE_FUNCTION T jump(T far_left, T left, T right, T far_right) const {
    using simd::all;
    const T one = all<T>(1);
    const T whole = right - left;
    const T per_whole = simd::reciprocal(whole);
    const T resolved =
        half_slope((left - far_left) * per_whole) + half_slope((far_right - right) * per_whole);
    const T share = simd::positive_part(one - resolved);
    const T strength = simd::positive_part(simd::mul_add(-switch_steepness, resolved, one));
    return share * strength * whole;
  }

  /// `factor` times the jump of each of the `diffused` values of four cells.
  template <class Point>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> jumps(T factor, const Values<Point, 4>& cells) const {
    Slots<T> result;
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) {
      result[c] = factor * jump(cells[0].diffused[c], cells[1].diffused[c], cells[2].diffused[c],
                                cells[3].diffused[c]);
    }
    return result;
  }

  /// Half a cell's limited slope, from its outer difference, both in units of the face's jump.
  /// Without a jump `outer` is NaN or infinite; the order of each `min` keeps the result finite.
  KOKKOS_FORCEINLINE_FUNCTION T half_slope(T outer) const {
    using simd::all;
    const T one_sided = simd::min(half_steepness * outer, half_steepness);
    const T centred = simd::mul_add(outer, all<T>(0.25), all<T>(0.25));
    return simd::positive_part(simd::min(centred, one_sided));
  }
};

}  // namespace kmiso::detail
