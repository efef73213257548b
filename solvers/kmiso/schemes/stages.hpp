#pragma once

#include <cmath>
#include <type_traits>
#include <vector>

#include "kmiso/physics/scheme.hpp"
#include "kmiso/schemes/stage.hpp"

namespace kmiso::detail {

/// What is left of the cleaning scalar after a duration: it decays over two stable steps.
inline double cleaning_damping(const StepPlan& plan, double duration) {
  return std::exp(-duration / (2 * plan.stable_dt));
}

/// Owns the work fields of a Runge-Kutta method, and launches its stages.
template <class Real>
class Stages {
 public:
  Stages(const SchemeContext<Real>& context, const RungeKutta& method)
      : context_(context),
        method_(method),
        narrowest_(widths(context.block.grid().smallest_spacing())),
        peak_(context.space) {
    for (int n = 0; n < method.work_fields(); ++n) {
      work_.push_back(make_state<Real>("kmiso::stage::" + std::to_string(n), context.space,
                                       context.layout, context.has_gas_law));
    }
  }

  const SchemeContext<Real>& context() const { return context_; }
  const RungeKutta& method() const { return method_; }
  const Peak<Real>& peak() const { return peak_; }
  int last() const { return method_.count - 1; }
  const Field<Real>& output(int stage) const { return work_[method_.stages[stage].storage]; }
  const Field<Real>& input(int stage, const Field<Real>& state) const {
    return stage == 0 ? state : output(stage - 1);
  }

  double input_time(int stage, const StepPlan& plan) const {
    return plan.time + (stage == 0 ? 0 : method_.stages[stage - 1].time * plan.dt);
  }

  /// Along so many storage axes, a kernel that stores through `to` fills the ghost cells too.
  int wrapped_axes() const { return wrappable_axes(context_.block, context_.layout); }
  StateOutput<Real> to(const Field<Real>& state) const { return {state, 0, wrapped_axes()}; }
  /// Fills the other ghost cells of a state that a kernel has stored so.
  void complete_ghosts(const Field<Real>& state, double time, GasNeed need,
                       const Meanwhile& meanwhile = {}) const {
    context_.surroundings.fill_later_ghosts(wrapped_axes(), state, time, need, meanwhile);
  }

  /// Calls fill(meanwhile), and launch(layers) for a kernel that needs those ghost cells. Its inner
  /// layers run while the messages of the last axis travel.
  template <class Fill, class Launch>
  void overlap(int reach, const Fill& fill, const Launch& launch) const {
    const int count = layer_count();
    bool has_begun = false;
    const auto inner = [&] {
      has_begun = context_.layout.dimensions() > 1 && count > 4 * reach;
      if (has_begun) launch(LayerRange{reach, count - reach});
    };
    fill(std::cref(inner));
    if (!has_begun) return launch(LayerRange{0, count});
    launch(LayerRange{0, reach});
    launch(LayerRange{count - reach, count});
  }

  void declare_words(int per_cell, LayerRange layers) const {
    declare_traffic(work_[0].interior_bytes(per_cell) / layer_count() *
                    (layers.end - layers.first));
  }

  Widths<Real> widths(double factor) const { return {context_.block, context_.layout, factor}; }
  /// For `Widths::in_narrowest`.
  const Widths<Real>& narrowest() const { return narrowest_; }

  /// `ending` stores the stage in `output(stage)`, through `to`.
  template <class Fluxes, class Physics, class Ending>
  void run(int stage, const Field<Real>& state, const StepPlan& plan, const Physics& equations,
           const Ending& ending) const {
    const Field<Real>& from = input(stage, state);
    const double time = input_time(stage, plan);
    const double duration = method_.stages[stage].share * plan.dt;
    WeightedStates<Real, most_stages - 1> blend;
    for (int earlier = 0; earlier < stage; ++earlier) {
      blend.add(output(earlier), method_.stages[stage].blend[earlier]);
    }
    // A later stage also reads the start.
    const int earlier_states =
        stage == 0 ? 0 : 1 + blend.count - (method_.stages[stage].blend[stage - 1] != 0 ? 1 : 0);
    StateFluxes<Physics, Fluxes> fluxes{equations, StateAccess<Real>(from),
                                        context_.surroundings.balance(),
                                        BackgroundAccess<Real>(nullptr)};
    const auto fill = [&](const Meanwhile& meanwhile) {
      if (stage > 0) complete_ghosts(from, time, Fluxes::gas_need, meanwhile);
    };
    overlap(Fluxes::reach, fill, [&](LayerRange layers) {
      const Forcing<Real> sources = context_.surroundings.forcing(from, time);
      fluxes.background = BackgroundAccess<Real>(sources.background);
      const ForcingAccess<Real> forcing(sources, fluxes.balance, context_.layout, duration);
      declare_words((2 + earlier_states) * slot::count +
                        (sources.rates != nullptr ? sources.rates->components() : 0),
                    layers);
      with_axis(context_.layout.dimensions() - 1, [&](auto last_axis) {
        const Stage<Physics, Fluxes, decltype(last_axis)::value + 1, Ending> kernel{
            fluxes, StateAccess<Real>(state), blend, forcing, widths(-duration), ending, stage > 0};
        for_each_stencil("kmiso::stage", context_.space, context_.layout, kernel, peak_, layers);
      });
    });
    output(stage).forget_ghosts(context_.space);

    const double weight = method_.stages[stage].flux_weight;
    const bool is_first = stage == 0 || method_.stages[stage - 1].flux_weight == 0;
    for (int axis = 0; axis < context_.layout.dimensions() && weight != 0; ++axis) {
      with_axis(axis, [&](auto constant) {
        tally_mass<decltype(constant)::value>(fluxes, widths(weight * plan.dt).over_mean(axis),
                                              is_first);
      });
    }
  }

  /// Adds to the moved mass, if that is wanted.
  template <int Axis, class Kernel>
  void tally_mass(const Kernel& kernel, Real factor, bool is_first) const {
    const Field<Real>* const moved = context_.surroundings.moved_mass();
    if (moved == nullptr) return;
    declare_traffic(moved->interior_bytes(Kernel::mass_flux_reads + (is_first ? 1 : 2)));
    for_each_face<Axis>("kmiso::moved_mass", context_.space, context_.layout,
                        MassTally<Kernel, Axis>{kernel, StencilRange(context_.layout),
                                                moved->origin(Axis), factor, is_first},
                        peak_);
  }

  /// Waits for the kernels, and returns the largest value that they recorded on any rank.
  double take_peak() const { return context_.ranks.max(peak_.take(context_.space)); }

  /// Records the signal speed of `from`, and copies its interior to `to` if that is another field.
  template <class Speed, class Physics>
  void measure(const Physics& equations, const Field<Real>& from, const Field<Real>& to) const {
    const SpeedMeasure<Physics, Speed> kernel{equations, StateAccess<Real>(from), this->to(to),
                                              narrowest_, &from != &to};
    declare_traffic(from.interior_bytes((kernel.copies ? 2 : 1) * slot::count));
    for_each_pack("kmiso::signal_speed", context_.space, context_.layout, kernel, peak_);
    if (kernel.copies) to.forget_ghosts(context_.space);
  }

  /// Waits for the largest signal speed of a state on any rank.
  template <class Speed, class Physics>
  double signal_speed(const Physics& equations, const Field<Real>& state) const {
    measure<Speed>(equations, state, state);
    return take_peak();
  }

 private:
  int layer_count() const {
    return context_.layout.cells(context_.layout.axis_of(context_.layout.dimensions() - 1));
  }

  SchemeContext<Real> context_;
  RungeKutta method_;
  Widths<Real> narrowest_;
  std::vector<Field<Real>> work_;
  Peak<Real> peak_;
};

}  // namespace kmiso::detail
