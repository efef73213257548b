// The HLLD Riemann solver (Miyoshi & Kusano 2005, JCP 208, 315), with the cleaning waves solved
// first. It finds the state on the face and takes that state's flux, with selects and no branches.
#pragma once

#include "kmiso/physics/equations.hpp"

namespace kmiso::detail {

template <class Real>
inline constexpr Real per_sqrt_four_pi = static_cast<Real>(1 / sqrt_four_pi);

/// One region of the Riemann fan. Its field is divided by √(4π).
template <class T>
struct FanState {
  T density;
  Vec3<T> velocity;
  Vec3<T> field;
  T energy;
  T pressure;  ///< Of gas and field.

  template <class Mask>
  KOKKOS_FORCEINLINE_FUNCTION static FanState choose(Mask first, const FanState& a,
                                                     const FanState& b) {
    return {first ? a.density : b.density, select(first, a.velocity, b.velocity),
            select(first, a.field, b.field), first ? a.energy : b.energy,
            first ? a.pressure : b.pressure};
  }
};

template <int Axis, class Physics, class T>
class Hlld {
 public:
  /// The states hold the internal energy per volume.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION static Slots<T> flux(const Physics& equations,
                                                   const Values<T, Count>& left,
                                                   const Values<T, Count>& right) {
    constexpr int normal = slot::magnetic + Axis;
    const T field =
        ((left[normal] + right[normal]) + (left[slot::cleaning] - right[slot::cleaning])) * half;
    const T cleaning =
        ((left[slot::cleaning] + right[slot::cleaning]) + (left[normal] - right[normal])) * half;
    const FanState<T> face = on_face(outer(equations, left, field), outer(equations, right, field));

    const T flow = face.velocity[Axis];
    const T mass = face.density * flow;
    const T through = face.field[Axis];
    Vec3<T> momentum = scale_add(mass, face.velocity, -through * face.field);
    momentum[Axis] += face.pressure;
    Vec3<T> induction = scale_add(flow * Real(sqrt_four_pi), face.field, -field * face.velocity);
    induction[Axis] = equations.cleaning_speed * cleaning;
    const T energy = (face.energy + face.pressure) * flow -
                     through * dot(face.velocity, face.field) +
                     per_four_pi<Real> * field * induction[Axis];
    return to_slots(mass, momentum, induction, energy, equations.cleaning_speed * field);
  }

 private:
  using Real = typename Physics::Real;
  static constexpr Real half = 0.5;

  struct Outer {
    FanState<T> state;
    T fast_speed;
  };

  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION static Outer outer(const Physics& equations,
                                                 const Values<T, Count>& values, T normal_field) {
    Primitive<T> q = to_primitive(values);
    const T volume = simd::reciprocal(q.density);
    q.specific_energy *= volume;
    q.magnetic[Axis] = normal_field;
    const Vec3<T> field = simd::all<T>(per_sqrt_four_pi<Real>) * q.magnetic;
    const T across = field[(Axis + 1) % 3] * field[(Axis + 1) % 3] +
                     field[(Axis + 2) % 3] * field[(Axis + 2) % 3];
    const T squared = simd::mul_add(field[Axis], field[Axis], across);

    T pressure;
    T sound;
    if constexpr (Physics::Gas::is_stored) {
      pressure = values[slot::pressure];
      sound = simd::abs(values[slot::sound_speed] * volume);
    } else {
      pressure = equations.gas.pressure(q);
      sound = equations.sound_speed_squared(q);
    }
    // The speeds are divided by their sum before they are squared again, which float needs.
    const T sum = simd::mul_add(squared, volume, sound);
    const T per_sum = simd::reciprocal(sum);
    const T sound_share = 2 * sound * per_sum;
    const T spread = simd::sqrt((1 - sound_share) * (1 - sound_share) +
                                2 * sound_share * (across * volume * per_sum));
    return {{q.density, q.velocity, field,
             simd::mul_add(q.density, equations.energy_per_mass(q), half * squared),
             pressure + half * squared},
            simd::sqrt(half * sum * (1 + spread))};
  }

  /// The state behind a fast wave, which sweeps up `mass` in unit time.
  KOKKOS_FORCEINLINE_FUNCTION static FanState<T> behind_fast_wave(const FanState<T>& ahead, T speed,
                                                                  T mass, T contact, T pressure) {
    const T flow = ahead.velocity[Axis];
    const T through = ahead.field[Axis];
    const T per_gap = simd::reciprocal(speed - contact);
    const T resonance = mass * (speed - contact) - through * through;
    const T per_resonance = simd::reciprocal(resonance);
    // Where the fast and the Alfvén wave coincide, nothing changes across the face.
    const auto regular = simd::abs(resonance) > Real(1e-4) * simd::abs(pressure);
    const T shear = regular ? through * (flow - contact) * per_resonance : T{};
    const T squeeze =
        regular ? (mass * (speed - flow) - through * through) * per_resonance : simd::all<T>(1);

    FanState<T> behind{mass * per_gap, scale_add(shear, ahead.field, ahead.velocity),
                       squeeze * ahead.field, T{}, pressure};
    behind.velocity[Axis] = contact;
    behind.field[Axis] = through;
    const T work =
        (pressure * contact - ahead.pressure * flow) +
        through * (dot(ahead.velocity, ahead.field) - dot(behind.velocity, behind.field));
    behind.energy = simd::mul_add(speed - flow, ahead.energy, work) * per_gap;
    return behind;
  }

  KOKKOS_FORCEINLINE_FUNCTION static FanState<T> on_face(const Outer& left, const Outer& right) {
    const T left_flow = left.state.velocity[Axis];
    const T right_flow = right.state.velocity[Axis];
    // A NaN from an earlier stage must spoil the flux, whichever side it is on.
    const T spoiled = Real(0) * ((left_flow + right_flow) + (left.fast_speed + right.fast_speed));
    const T slowest =
        simd::min(left_flow - left.fast_speed, right_flow - right.fast_speed) + spoiled;
    const T fastest =
        simd::max(left_flow + left.fast_speed, right_flow + right.fast_speed) + spoiled;
    const T left_mass = left.state.density * (slowest - left_flow);
    const T right_mass = right.state.density * (fastest - right_flow);
    const T contact = ((right_mass * right_flow - left_mass * left_flow) +
                       (left.state.pressure - right.state.pressure)) *
                      simd::reciprocal(right_mass - left_mass);
    const T pressure = half * ((left.state.pressure + left_mass * (contact - left_flow)) +
                               (right.state.pressure + right_mass * (contact - right_flow)));
    const FanState<T> inner_left =
        behind_fast_wave(left.state, slowest, left_mass, contact, pressure);
    const FanState<T> inner_right =
        behind_fast_wave(right.state, fastest, right_mass, contact, pressure);

    const auto from_left = contact >= T{};
    const FanState<T> inner = FanState<T>::choose(from_left, inner_left, inner_right);
    const T left_root = simd::sqrt(inner_left.density);
    const T right_root = simd::sqrt(inner_right.density);
    const T through = inner.field[Axis];
    const T sign = through < T{} ? simd::all<T>(-1) : simd::all<T>(1);
    const T per_roots = simd::reciprocal(left_root + right_root);
    FanState<T> middle = inner;
    middle.velocity =
        per_roots * (left_root * inner_left.velocity + right_root * inner_right.velocity +
                     sign * (inner_right.field - inner_left.field));
    middle.field = per_roots *
                   (left_root * inner_right.field + right_root * inner_left.field +
                    (sign * left_root * right_root) * (inner_right.velocity - inner_left.velocity));
    middle.velocity[Axis] = contact;
    middle.field[Axis] = through;
    const T root = from_left ? -left_root : right_root;
    middle.energy +=
        root * sign * (dot(inner.velocity, inner.field) - dot(middle.velocity, middle.field));

    // This way round, the NaN of a negative density spoils the flux too.
    const auto beyond_rotations = simd::abs(root * contact) >= simd::abs(through);
    const auto supersonic = (from_left ? slowest : -fastest) >= T{};
    return FanState<T>::choose(supersonic, FanState<T>::choose(from_left, left.state, right.state),
                               FanState<T>::choose(beyond_rotations, inner, middle));
  }
};

}  // namespace kmiso::detail
