// The kernels that are particular to MISO's scheme.
#pragma once

#include "kmiso/core/stencil.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/schemes/central/limiter.hpp"
#include "kmiso/schemes/state_access.hpp"

namespace kmiso::detail {

/// A weighted sum of the sound, flow and Alfvén speeds.
template <class Real>
struct SpeedSum {
  Real sound = 1;
  Real flow = 1;
  Real alfven = 1;

  template <class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Physics& equations, const Primitive<T>& q) const {
    return sound * simd::sqrt(equations.sound_speed_squared(q)) +
           flow * simd::sqrt(dot(q.velocity, q.velocity)) +
           alfven * simd::sqrt(equations.alfven_speed_squared(q));
  }
};

/// Damps the cleaning scalar, stores a stage, and after the last one also the viscosity speed.
template <class Real>
struct MisoStageEnding {
  StateAccess<Real> output;
  Real damping;
  SpeedSum<Real> speed_sum;
  Real* viscosity_speed;  ///< Null before the last stage.

  template <class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Physics& equations, std::int64_t offset,
                                           const Primitive<T>& /*before*/,
                                           Primitive<T> after) const {
    after.cleaning *= damping;
    output.store(offset, after);
    if (viscosity_speed != nullptr) {
      simd::store(viscosity_speed + offset, speed_sum(equations, after));
    }
    return T{};
  }
};

/// Diffuses ρ, ρv, B, ρe and the cleaning scalar along one axis, each on its own.
template <class Physics, int SweepAxis>
struct MisoSweep {
  using Real = typename Physics::Real;
  template <class T>
  struct Point {
    Slots<T> diffused;
    T speed;
  };
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = 2;
  static constexpr int components = slot::count;
  static constexpr int first_axis = SweepAxis;
  static constexpr int last_axis = SweepAxis;

  Physics equations;
  StateAccess<Real> input;
  StateAccess<Real> output;
  const Real* viscosity_speed;
  Limiter<Real> limiter;
  Real courant;       ///< Δt over the cell width.
  bool finds_signal;  ///< The last sweep finds the speed that limits the next step.

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t offset) const {
    input.prefetch(offset);
    simd::prefetch(viscosity_speed + offset);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t offset) const {
    output.prefetch_for_store(offset);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    const Primitive<T> q = input.template load<T>(offset);
    return {to_slots(q.density, q.density * q.velocity, q.magnetic, q.density * q.specific_energy,
                     q.cleaning),
            simd::load<T>(viscosity_speed + offset)};
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(const Values<Point<T>, 4>& cells) const {
    const Limiter<T> limited{simd::all<T>(limiter.half_steepness),
                             simd::all<T>(limiter.switch_steepness)};
    const T speed = cells[1].speed + cells[2].speed;
    Slots<T> flux;
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) {
      flux[c] = speed * limited.jump(cells[0].diffused[c], cells[1].diffused[c],
                                     cells[2].diffused[c], cells[3].diffused[c]);
    }
    return flux;
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& /*cell*/) const {
    return simd::all<T>(courant / 4);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Slots<T>& change) const {
    const Primitive<T> q = equations.advance(input.template load<T>(cell.offset), change);
    output.store(cell.offset, q);
    return finds_signal ? speed_if_physical(q, SpeedSum<Real>{}(equations, q)) : T{};
  }
};

}  // namespace kmiso::detail
