#pragma once

#include <cstdint>

#include "kmiso/core/values.hpp"

namespace kmiso {

/// One cell's random numbers. They depend on the seed and the global cell index alone.
class Noise {
 public:
  KOKKOS_INLINE_FUNCTION Noise(std::uint64_t seed, const Vec3<int>& cell)
      : key_(mix(mix(mix(mix(0, seed), cell.x), cell.y), cell.z)) {}

  /// Uniform in [-1, 1). Each `draw` gives an independent number.
  KOKKOS_INLINE_FUNCTION double uniform(int draw) const {
    return static_cast<double>(mix(key_, draw) >> 11U) * 0x1p-52 - 1;
  }

 private:
  /// The finaliser of SplitMix64 (Steele, Lea & Flood 2014).
  KOKKOS_INLINE_FUNCTION static std::uint64_t mix(std::uint64_t key, std::uint64_t value) {
    std::uint64_t bits = key + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t key_;
};

}  // namespace kmiso
