// The pointwise parts that are particular to MISO's scheme.
#pragma once

#include "kmiso/physics/equations.hpp"
#include "kmiso/schemes/central/limiter.hpp"
#include "kmiso/schemes/state_output.hpp"

namespace kmiso::detail {

/// A weighted sum of the sound, flow and Alfvén speeds.
template <class Real>
struct SpeedSum {
  Real sound = 1;
  Real flow = 1;
  Real alfven = 1;

  template <class Physics, class T, template <class> class GasCell>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Physics& equations, const GasCell<T>& q) const {
    return sound * simd::sqrt(equations.sound_speed_squared(q)) +
           flow * simd::sqrt(dot(q.velocity, q.velocity)) +
           alfven * simd::sqrt(equations.alfven_speed_squared(q));
  }
};

/// Damps the cleaning scalar, stores a stage, and after the last one also an ideal gas' viscosity
/// speed.
template <class Real>
struct MisoEnding {
  StateOutput<Real> output;
  Real damping;
  SpeedSum<Real> speed_sum;
  Real* viscosity_speed;  ///< Null before the last stage.

  template <class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Physics& equations,
                                           const StateAccess<Real>& /*start*/, const Cell& cell,
                                           const Primitive<T>& /*before*/,
                                           const Primitive<T>& after) const {
    output.store(cell, equations.damp_cleaning(after, damping));
    if constexpr (!Physics::Gas::is_stored) {
      if (viscosity_speed != nullptr)
        simd::store(viscosity_speed + cell.offset, speed_sum(equations, after));
    }
    return T{};
  }
};

/// Diffuses ρ, ρv, B, ρe and the cleaning scalar, each on its own.
template <class Real>
struct MisoDiffusion {
  using Signal = SpeedSum<Real>;
  static constexpr bool needs_gas = false;
  static constexpr bool diffuses_velocity = false;
  template <class T>
  struct Point {
    Slots<T> diffused;
    T speed;
  };

  const Real* viscosity_speed;
  Limiter<Real> limiter;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t offset) const {
    simd::prefetch(viscosity_speed + offset);
  }

  template <int Axis, class Physics, class T, template <class> class GasCell>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(const Physics& /*equations*/, const GasCell<T>& q,
                                             std::int64_t offset) const {
    return {per_volume(q, q.density * q.velocity), simd::load<T>(viscosity_speed + offset)};
  }

  template <int Axis, class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(const Physics& equations,
                                            const Values<Point<T>, 4>& cells, Real courant,
                                            T /*room*/) const {
    const Limiter<T> limited{simd::all<T>(limiter.half_steepness),
                             simd::all<T>(limiter.switch_steepness)};
    Slots<T> jump = limited.jumps(courant / 4 * (cells[1].speed + cells[2].speed), cells);
    // MISO takes the energy of the diffused field from the heat, which a capped field makes
    // unstable.
    if (equations.per_light_squared > 0) {
      const Vec3<T> sum = vector_at(cells[1].diffused, slot::magnetic) +
                          vector_at(cells[2].diffused, slot::magnetic);
      jump[slot::energy] += per_four_pi<Real> / 2 * dot(sum, vector_at(jump, slot::magnetic));
    }
    return jump;
  }
};

}  // namespace kmiso::detail
