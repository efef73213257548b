// What the diffusion sweeps of the central schemes share.
#pragma once

#include <array>

#include "kmiso/core/config/config.hpp"
#include "kmiso/schemes/stages.hpp"

namespace kmiso::detail {

template <class Real>
Real viscosity_key(const Config& config, const std::string& name) {
  return config.get<Real>("mhd.artificial_viscosity." + name);
}

/// One sweep. `Diffusion` says what a cell brings to a face, and what crosses that face, per
/// mean width. Its `room` is the most of a jump that may.
/// A plain one knows no stretched axis and no balance, for which a GPU has no registers to spare.
template <class Physics, class Diffusion, int SweepAxis, bool IsPlain>
struct Sweep {
  using Real = typename Physics::Real;
  template <class T>
  using Point = typename Diffusion::template Point<T>;
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = 2;
  static constexpr int components = slot::count;
  static constexpr int mass_flux_reads = slot::count;
  static constexpr int first_axis = SweepAxis;
  static constexpr int last_axis = SweepAxis;

  Physics equations;
  Diffusion diffusion;
  StateAccess<Real> input;
  StateOutput<Real> output;
  const Real* gas_ratios[2];  ///< Those of the last stage serve a stored gas in all sweeps.
  Widths<Real> courant;       ///< Its factor is Δt.
  Widths<Real> narrowest;
  Balance<Real> balance;
  bool finds_signal;  ///< The last sweep finds the speed that limits the next step.

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t offset) const {
    input.prefetch(offset);
    diffusion.prefetch(offset);
    if constexpr (Diffusion::needs_gas && Physics::Gas::is_stored) {
      simd::prefetch(gas_ratios[0] + offset);
      simd::prefetch(gas_ratios[1] + offset);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t offset) const {
    output.prefetch_for_store(offset);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    if constexpr (Diffusion::needs_gas && Physics::Gas::is_stored) {
      const Equations<Real, Physics::form, RatioGas<T>> here{
          {simd::load<T>(gas_ratios[0] + offset), simd::load<T>(gas_ratios[1] + offset)},
          equations.per_light_squared};
      return diffusion.template point<Axis>(here, input.template load<T>(offset), offset);
    } else {
      return diffusion.template point<Axis>(equations, input.template load<T>(offset), offset);
    }
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(Values<Point<T>, 4> cells, const Cell& below) const {
    using Table = Balance<Real>;
    if (!IsPlain && Axis == balance.up) {
      // With the lesser background of the two cells, neither gives more than it would unlevelled.
      KMISO_UNROLL
      for (int n = 0; n < 4; ++n) {
        cells[n].diffused[slot::density] *=
            balance.template factor<T, Axis>(Table::density, Table::least_above, below, n - 1);
        cells[n].diffused[slot::energy] *=
            balance.template factor<T, Axis>(Table::energy, Table::least_above, below, n - 1);
      }
    }
    T room = simd::all<T>(0.5);
    if (!IsPlain && courant.template is_stretched<Axis>()) {
      room *=
          simd::reciprocal(simd::max(courant.template fineness<T, Axis>(below.index[Axis]),
                                     courant.template fineness<T, Axis>(below.index[Axis] + 1)));
    }
    return diffusion.template face<Axis>(equations, cells, courant.over_mean(Axis), room);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& cell) const {
    return IsPlain ? simd::all<T>(1) : courant.template fineness<T, Axis>(cell.index[Axis]);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Slots<T>& change) const {
    return finish_from(input.template load<T>(cell.offset), cell, change);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Slots<T>& change,
                                       const Point<T>& own) const {
    if (!Diffusion::diffuses_velocity) return finish(cell, change);
    Primitive<T> before = to_primitive(own.diffused);
    before.specific_energy = input.template load<T>(cell.offset).specific_energy;
    return finish_from(before, cell, change);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish_from(const Primitive<T>& before, const Cell& cell,
                                            const Slots<T>& change) const {
    const Primitive<T> q = equations.advance(before, change);
    output.store(cell, q);
    if constexpr (Physics::Gas::is_stored) {
      return T{};
    } else {
      if (!finds_signal) return T{};
      const T speed = typename Diffusion::Signal{}(equations, q);
      return speed_if_physical(q, IsPlain ? speed : narrowest.in_narrowest(speed, cell));
    }
  }
};

/// Sweeps the last stage along each axis in turn, and into `state`. That stage's ghost cells must
/// be valid along the first axis. Returns the new signal speed.
template <class Real, class Physics, class Diffusion>
double run_sweeps(const Stages<Real>& stages, const Field<Real>& state, const StepPlan& plan,
                  const Physics& equations, const Diffusion& diffusion) {
  constexpr std::array labels = {"kmiso::sweep::x", "kmiso::sweep::y", "kmiso::sweep::z"};
  const SchemeContext<Real>& context = stages.context();
  const Layout& layout = context.layout;
  const double time = plan.time + plan.dt;
  const Balance<Real> balance = context.surroundings.balance();
  const auto ratios = [&](int component) {
    return Physics::Gas::is_stored ? stages.output(stages.last()).origin(component) : nullptr;
  };
  for (int axis = 0; axis < layout.dimensions(); ++axis) {
    const bool is_last = axis + 1 == layout.dimensions();
    const Field<Real>& input = stages.output(stages.last() - axis % 2);
    const Field<Real>& output = is_last ? state : stages.output(stages.last() - 1 + axis % 2);
    const int wrapped = stages.wrapped_axes();
    // The next sweep needs the ghost cells of its own axis alone.
    const StateOutput<Real> target(output, is_last ? 0 : axis + 1,
                                   is_last ? wrapped : std::min(axis + 2, wrapped));
    const auto fill = [&](const Meanwhile& meanwhile) {
      if (axis < std::max(wrapped, 1)) return;
      context.surroundings.fill_ghosts_along(layout.axis_of(axis), input, time,
                                             is_last ? meanwhile : Meanwhile());
    };
    with_axis(axis, [&](auto constant) {
      constexpr int along = decltype(constant)::value;
      const auto make = [&](auto is_plain) {
        return Sweep<Physics, Diffusion, along, decltype(is_plain)::value>{
            equations,
            diffusion,
            StateAccess<Real>(input),
            target,
            {ratios(slot::pressure), ratios(slot::sound_speed)},
            stages.widths(plan.dt),
            stages.narrowest(),
            balance,
            is_last};
      };
      const char* const label = labels[layout.axis_of(axis)];
      const auto general = make(std::false_type{});
      stages.overlap(decltype(general)::reach, fill, [&](LayerRange layers) {
        stages.declare_words(2 * slot::count, layers);
        if (axis == balance.up || context.block.grid().is_stretched()) {
          for_each_stencil(label, context.space, layout, general, stages.peak(), layers);
        } else {
          for_each_stencil(label, context.space, layout, make(std::true_type{}), stages.peak(),
                           layers);
        }
      });
      stages.template tally_mass<along>(general, -1, false);
    });
    output.forget_ghosts(context.space);
  }
  stages.complete_ghosts(state, time, GasNeed::both);
  // Only now is a stored gas' sound speed known.
  if constexpr (Physics::Gas::is_stored) {
    stages.template measure<typename Diffusion::Signal>(equations, state, state);
  }
  return stages.take_peak();
}

}  // namespace kmiso::detail
