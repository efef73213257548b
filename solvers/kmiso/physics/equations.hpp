// The pointwise equations of ideal MHD with divergence cleaning (Dedner et al. 2002).
#pragma once

#include <limits>

#include "kmiso/physics/ideal_gas.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso {

template <class Real>
inline constexpr Real per_four_pi = static_cast<Real>(1 / (4 * pi));

template <class Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

/// All that a scheme knows of the physics: fluxes, wave speeds, and how a state takes up a change
/// of its conserved quantities.
template <class RealType, class Gas = IdealGas<RealType>>
struct Equations {
  using Real = RealType;

  Gas gas;
  Real cleaning_speed = 0;

  template <int Axis, class T>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> flux(const Primitive<T>& q) const {
    using simd::mul_add;
    const T half = simd::all<T>(0.5);
    const T flow = q.velocity[Axis];
    const T field = q.magnetic[Axis];
    const T mass = q.density * flow;
    const T tension = -per_four_pi<Real> * field;
    const T pressure = gas.pressure(q.density, q.specific_energy);
    const T field_squared = dot(q.magnetic, q.magnetic);

    Vec3<T> momentum = scale_add(mass, q.velocity, tension * q.magnetic);
    momentum[Axis] += mul_add(simd::all<T>(per_four_pi<Real> / 2), field_squared, pressure);
    Vec3<T> induction = scale_add(flow, q.magnetic, -field * q.velocity);
    induction[Axis] = q.cleaning;

    const T carried = mul_add(half, dot(q.velocity, q.velocity), q.specific_energy);
    const T pushed = mul_add(simd::all<T>(per_four_pi<Real>), field_squared, pressure);
    const T energy =
        mul_add(mass, carried, mul_add(flow, pushed, tension * dot(q.velocity, q.magnetic)));
    return to_slots(mass, momentum, induction, energy, cleaning_speed * cleaning_speed * field);
  }

  /// The state after its conserved quantities have changed. Working with the changes alone keeps
  /// the internal energy accurate where it is a small part of the total.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Primitive<T> advance(const Primitive<T>& q,
                                                   const Slots<T>& change) const {
    using simd::mul_add;
    const T half = simd::all<T>(0.5);
    const T added_mass = change[slot::density];
    const T density = q.density + added_mass;
    const T volume = simd::reciprocal(density);
    const Vec3<T> impulse = scale_add(-added_mass, q.velocity, vector_at(change, slot::velocity));
    const Vec3<T> kick = volume * impulse;
    const Vec3<T> added_field = vector_at(change, slot::magnetic);

    const T carried = mul_add(half, dot(q.velocity, q.velocity), q.specific_energy);
    const T kinetic = dot(impulse, scale_add(half, kick, q.velocity));
    const T magnetic = dot(added_field, scale_add(half, added_field, q.magnetic));
    const T heat =
        change[slot::energy] -
        mul_add(added_mass, carried, mul_add(simd::all<T>(per_four_pi<Real>), magnetic, kinetic));
    return {density, q.velocity + kick, q.magnetic + added_field,
            mul_add(heat, volume, q.specific_energy), q.cleaning + change[slot::cleaning]};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sound_speed_squared(const Primitive<T>& q) const {
    return simd::abs(gas.sound_speed_squared(q.density, q.specific_energy));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T alfven_speed_squared(const Primitive<T>& q) const {
    return per_four_pi<Real> * dot(q.magnetic, q.magnetic) * simd::abs(simd::reciprocal(q.density));
  }
};

/// `speed` where a state is physical, and infinity where it is not.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T speed_if_physical(const Primitive<T>& q, T speed) {
  const T limit = simd::all<T>(infinity<simd::Lane<T>>);
  // A finite speed vouches for the velocity, the magnetic field and the energy.
  const T finite_speed = speed + q.density + simd::abs(q.cleaning) < limit ? speed : limit;
  return simd::min(q.density, q.specific_energy) > T{} ? finite_speed : limit;
}

}  // namespace kmiso
