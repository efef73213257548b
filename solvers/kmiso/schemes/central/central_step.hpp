// The order of work that the central schemes share: four stages, then a sweep along each axis.
#pragma once

#include <array>

#include "kmiso/schemes/central/stage.hpp"
#include "kmiso/schemes/launch.hpp"

namespace kmiso::detail {

template <class Real>
class CentralStep {
 public:
  /// Each stage starts from the step's first state, and covers this share of the step.
  static constexpr std::array<double, 4> shares = {1.0 / 4, 1.0 / 3, 1.0 / 2, 1};

  explicit CentralStep(const SchemeContext<Real>& context)
      : context_(context),
        work_{Field<Real>("kmiso::stage::odd", context.space, context.layout, slot::count),
              Field<Real>("kmiso::stage::even", context.space, context.layout, slot::count)},
        peak_(context.space) {}

  const SchemeContext<Real>& context() const { return context_; }
  const Peak<Real>& peak() const { return peak_; }
  const Field<Real>& stage_output(int stage) const { return work_[stage % 2]; }

  /// Runs stage 0, 1, 2 or 3. `ending` stores it in `stage_output`, whose ghosts are then
  /// undefined.
  template <class Physics, class Ending>
  void run_stage(int stage, const Field<Real>& state, const StepPlan& plan,
                 const Physics& equations, const Ending& ending) const {
    const Field<Real>& input = stage == 0 ? state : stage_output(stage - 1);
    const double time = stage == 0 ? plan.time : plan.time + shares[stage - 1] * plan.dt;
    if (stage > 0) context_.surroundings.fill_ghosts(input, time);
    const double duration = shares[stage] * plan.dt;
    const ForcingAccess<Real> forcing(context_.surroundings.forcing(input, time), context_.layout,
                                      duration);
    with_axis(context_.layout.dimensions() - 1, [&](auto last_axis) {
      const CentralStage<Physics, decltype(last_axis)::value + 1, Ending> kernel{
          equations,
          StateAccess<Real>(state),
          StateAccess<Real>(input),
          forcing,
          courant_factors(context_, duration),
          ending};
      for_each_stencil("kmiso::stage", context_.space, context_.layout, kernel, peak_);
    });
  }

  /// Sweeps the last stage, whose ghost cells are valid along the first axis, into `state`.
  /// make_sweep(axis, input, output, is_last) gives each kernel. Returns the kernels' peak.
  template <class MakeSweep>
  Real run_sweeps(const Field<Real>& state, double time, const MakeSweep& make_sweep) const {
    constexpr std::array labels = {"kmiso::sweep::x", "kmiso::sweep::y", "kmiso::sweep::z"};
    const Layout& layout = context_.layout;
    for (int axis = 0; axis < layout.dimensions(); ++axis) {
      const bool is_last = axis + 1 == layout.dimensions();
      const Field<Real>& input = work_[(axis + 1) % 2];
      const Field<Real>& output = is_last ? state : work_[axis % 2];
      if (axis > 0) context_.surroundings.fill_ghosts_along(layout.axis_of(axis), input, time);
      with_axis(axis, [&](auto constant) {
        for_each_stencil(
            labels[layout.axis_of(axis)], context_.space, layout,
            make_sweep(constant, StateAccess<Real>(input), StateAccess<Real>(output), is_last),
            peak_);
      });
    }
    context_.surroundings.fill_ghosts(state, time);
    return peak_.take(context_.space);
  }

 private:
  SchemeContext<Real> context_;
  std::array<Field<Real>, 2> work_;
  Peak<Real> peak_;
};

}  // namespace kmiso::detail
