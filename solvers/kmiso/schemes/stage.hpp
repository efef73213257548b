// The kernels that all schemes share.
#pragma once

#include "kmiso/core/stencil.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/schemes/forcing_access.hpp"
#include "kmiso/schemes/runge_kutta.hpp"
#include "kmiso/schemes/state_output.hpp"

namespace kmiso::detail {

/// Up to `Most` states, each with a weight.
template <class Real, int Most>
struct WeightedStates {
  StateAccess<Real> states[Most];
  Real weights[Most] = {};
  int count = 0;

  void add(const Field<Real>& state, double weight) {
    if (weight == 0) return;
    states[count] = StateAccess<Real>(state);
    weights[count++] = static_cast<Real>(weight);
  }
};

/// The fluxes of one state. `Fluxes` is the spatial method.
template <class Physics, class Fluxes>
struct StateFluxes {
  using Real = typename Physics::Real;
  template <class T>
  using Point = typename Fluxes::template Point<Physics, T>;
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = Fluxes::reach;
  static constexpr int components = slot::count;
  static constexpr int mass_flux_reads = Fluxes::stencil == Stencil::faces ? slot::count : 2;

  Physics equations;
  StateAccess<Real> input;
  Balance<Real> balance;
  BackgroundAccess<Real> background;

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    return Fluxes::template point<Axis>(equations,
                                        input.template load_with_gas<Physics, T>(offset));
  }

  template <class T, int Axis, bool MayBeUp = true>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(Values<Point<T>, 2 * reach> points,
                                            const Cell& below) const {
    if (!Fluxes::is_plain && MayBeUp && Axis == balance.up)
      Fluxes::template level<Axis>(balance, below, points);
    // That of the cell below is near enough for a damping.
    const Vec3<T> fixed = !Fluxes::is_plain && equations.per_light_squared > 0
                              ? background.template load<T>(below.offset)
                              : Vec3<T>{};
    return Fluxes::template face<Axis>(equations, points, fixed);
  }
};

/// One Runge-Kutta stage. `Ending` stores the result, with whatever else its scheme needs.
template <class Physics, class Fluxes, int Dimensions, class Ending>
struct Stage : StateFluxes<Physics, Fluxes> {
  using Base = StateFluxes<Physics, Fluxes>;
  using Real = typename Physics::Real;
  using Base::equations;
  using Base::input;
  static constexpr Stencil stencil = Fluxes::stencil;
  static constexpr int first_axis = 0;
  static constexpr int last_axis = Dimensions - 1;

  StateAccess<Real> start;
  WeightedStates<Real, most_stages - 1> blend;
  ForcingAccess<Real> forcing;
  Widths<Real> courant;  ///< Its factor is minus the stage's duration.
  Ending ending;
  bool is_later;  ///< The first stage's input is the start.

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t offset) const {
    input.template prefetch_with_gas<Physics>(offset,
                                              Fluxes::gas_need == GasNeed::pressure ? 1 : 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t offset) const {
    if (is_later) start.prefetch(offset);
    ending.output.prefetch_for_store(offset);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Real coefficient(int distance) {
    return Fluxes::template coefficient<Real>(distance);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(const Window<Base, T>& points,
                                            const Cell& below) const {
    return Base::template face<T, Axis, Axis == last_axis>(points, below);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& cell) const {
    return Fluxes::is_plain ? simd::all<T>(courant.over_mean(Axis))
                            : courant.template over<T, Axis>(cell);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, Slots<T>& change) const {
    forcing.template complete<Fluxes::is_plain>(equations, input, cell, change);
    const Primitive<T> before = start.template load<T, true>(cell.offset);
    for (int n = 0; n < blend.count; ++n) {
      add_scaled(change, simd::all<T>(blend.weights[n]),
                 equations.difference(blend.states[n].template load<T>(cell.offset), before));
    }
    return ending(equations, start, cell, before, equations.advance(before, change));
  }
};

/// Gives each cell's signal speed to the Peak, and can copy the cell on the way.
template <class Physics, class Speed>
struct SpeedMeasure {
  using Real = typename Physics::Real;

  Physics equations;
  StateAccess<Real> input;
  StateOutput<Real> output;
  Widths<Real> widths;
  bool copies;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& cell) const {
    const auto q = input.template load_with_gas<Physics, T>(cell.offset);
    if (copies) output.store(cell, q);
    return speed_if_physical(q, widths.in_narrowest(Speed{}(equations, q), cell));
  }
};

/// Adds a factor times the mass flux of a kernel with faces.
template <class Kernel, int Axis>
struct MassTally {
  using Real = typename Kernel::Real;

  Kernel kernel;
  StencilRange range;
  Real* moved;
  Real factor;
  bool is_first;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& below) const {
    const T mass = factor * upper_face<T, Axis>(kernel, range, below)[slot::density];
    simd::store(moved + below.offset, is_first ? mass : mass + simd::load<T>(moved + below.offset));
    return T{};
  }
};

}  // namespace kmiso::detail
