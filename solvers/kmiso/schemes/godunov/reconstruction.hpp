// Each method gives a cell's value at its upper face, from the values around the cell in order.
// With the order reversed it gives that at the lower face, so mirror images round alike.
#pragma once

#include <limits>

#include "kmiso/core/minmod.hpp"
#include "kmiso/core/values.hpp"

namespace kmiso::detail {

/// A line from the cell's centre to the face, with Koren's (1993) limited slope.
struct PiecewiseLinear {
  static constexpr int reach = 1;
  static constexpr bool is_bounded = true;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T face_value(const Values<T, 3>& u) {
    const T below = u[1] - u[0];
    const T above = u[2] - u[1];
    const T unlimited = simd::mul_add(simd::all<T>(2), above, below) * simd::Lane<T>(1.0 / 6);
    return u[1] + simd::minmod(unlimited, below, above);
  }
};

template <class Real>
inline constexpr Real tiny_share = std::numeric_limits<Real>::epsilon() * Real(1e-3);

/// Fifth-order WENO-Z (Borges et al. 2008, JCP 227, 3191).
struct WenoZ {
  static constexpr int reach = 2;
  static constexpr bool is_bounded = false;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T face_value(const Values<T, 5>& u) {
    using Real = simd::Lane<T>;
    using simd::abs;
    using simd::mul_add;
    // Differences in units of their sum make the weights independent of the values' scale.
    const T size = abs(u[1] - u[0]) + abs(u[2] - u[1]) + abs(u[3] - u[2]) + abs(u[4] - u[3]);
    const T per_size = simd::reciprocal(size);
    const T a = (u[1] - u[0]) * per_size;
    const T b = (u[2] - u[1]) * per_size;
    const T c = (u[3] - u[2]) * per_size;
    const T d = (u[4] - u[3]) * per_size;

    const T left = roughness(b - a, scaled_sum(3, b, -a));
    const T middle = roughness(c - b, b + c);
    const T right = roughness(d - c, scaled_sum(3, c, -d));
    // Each weight is 1 + contrast/roughness. Times all three roughnesses, it needs no division.
    const T contrast = abs(left - right);
    const T outer = left * right;
    const T product = outer * middle;
    const T left_weight = mul_add(contrast, middle * right, product);
    const T middle_weight = 6 * mul_add(contrast, outer, product);
    const T right_weight = 3 * mul_add(contrast, left * middle, product);
    const T rises =
        mul_add(left_weight, scaled_sum(5, b, -2 * a),
                mul_add(middle_weight, scaled_sum(2, c, b), right_weight * scaled_sum(4, c, -d)));
    const T rise = rises * simd::reciprocal(6 * (left_weight + middle_weight + right_weight));
    // Without differences, or with subnormal ones, `rise` is not a number.
    return abs(rise) < simd::all<T>(Real(2)) ? mul_add(rise, size, u[2]) : u[2];
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T roughness(T curvature, T twice_slope) {
    using Real = simd::Lane<T>;
    const T sloped = simd::mul_add(twice_slope, twice_slope, simd::all<T>(tiny_share<Real>));
    return simd::mul_add(Real(13.0 / 3) * curvature, curvature, sloped);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T scaled_sum(int factor, T scaled, T other) {
    return simd::mul_add(simd::all<T>(factor), scaled, other);
  }
};

}  // namespace kmiso::detail
