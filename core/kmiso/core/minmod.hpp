#pragma once

#include "kmiso/core/pack.hpp"

namespace kmiso::simd {

/// The least in size of three values if they have one sign, and else 0.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T minmod(T value, T one, T other) {
  const T most = positive_part(min(one, other));
  const T least = -positive_part(-max(one, other));
  return max(min(value, most), least);
}

}  // namespace kmiso::simd
