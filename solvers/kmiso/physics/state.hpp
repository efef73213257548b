// The variables of one cell. Units are Gaussian: the magnetic pressure is B²/8π.
#pragma once

#include <numbers>

#include "kmiso/core/field.hpp"
#include "kmiso/core/values.hpp"
#include "kmiso/physics/slots.hpp"

namespace kmiso {

inline constexpr double pi = std::numbers::pi;
/// Turns a magnetic field published with μ₀ = 1 into Gaussian units.
inline constexpr double sqrt_four_pi = 2 / std::numbers::inv_sqrtpi;

template <class T>
struct Primitive {
  T density{};
  Vec3<T> velocity{};
  Vec3<T> magnetic{};
  T specific_energy{};  ///< Internal energy per unit mass.
  T cleaning{};         ///< The scheme's divergence-cleaning scalar.
};

/// One value for each slot: a state, a flux, or a change of the conserved quantities.
template <class T>
using Slots = Values<T, slot::count>;

template <class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> vector_at(const Values<T, Count>& values, int first) {
  return {values[first], values[first + 1], values[first + 2]};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Slots<T> to_slots(T density, const Vec3<T>& velocity,
                                              const Vec3<T>& magnetic, T energy, T cleaning) {
  return {{density, velocity.x, velocity.y, velocity.z, magnetic.x, magnetic.y, magnetic.z, energy,
           cleaning}};
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Slots<T> to_slots(const Primitive<T>& q) {
  return to_slots(q.density, q.velocity, q.magnetic, q.specific_energy, q.cleaning);
}

/// A state with its internal energy per volume, and with `motion` in the velocity's slots.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Slots<T> per_volume(const Primitive<T>& q, const Vec3<T>& motion) {
  return to_slots(q.density, motion, q.magnetic, q.density * q.specific_energy, q.cleaning);
}

/// sum += factor·values
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add_scaled(Slots<T>& sum, T factor, const Slots<T>& values) {
  KMISO_UNROLL
  for (int c = 0; c < slot::count; ++c) sum[c] = simd::mul_add(factor, values[c], sum[c]);
}

template <class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION Primitive<T> to_primitive(const Values<T, Count>& values) {
  return {values[slot::density], vector_at(values, slot::velocity),
          vector_at(values, slot::magnetic), values[slot::energy], values[slot::cleaning]};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Primitive<std::remove_const_t<Value>> read_cell(
    const FieldSpan<Value>& state, int i, int j, int k) {
  Slots<std::remove_const_t<Value>> values;
  KMISO_UNROLL
  for (int c = 0; c < slot::count; ++c) values[c] = state(c, i, j, k);
  return to_primitive(values);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Primitive<double> read_in_double(const FieldSpan<const Real>& state,
                                                             int i, int j, int k) {
  Slots<double> values;
  KMISO_UNROLL
  for (int c = 0; c < slot::count; ++c) values[c] = state(c, i, j, k);
  return to_primitive(values);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void write_cell(const FieldSpan<Real>& state, int i, int j, int k,
                                            const Primitive<Real>& cell) {
  const Slots<Real> values = to_slots(cell);
  KMISO_UNROLL
  for (int c = 0; c < slot::count; ++c) state(c, i, j, k) = values[c];
}

}  // namespace kmiso
