#pragma once

#include <limits>

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/sums.hpp"
#include "kmiso/schemes/repair.hpp"
#include "kmiso/schemes/stages.hpp"

namespace kmiso::detail {

template <class Real>
inline constexpr Real epsilon = std::numeric_limits<Real>::epsilon();

/// Raises each internal energy that is not positive, and sums the marks and the added energy.
template <class Physics>
struct EnergyFloor {
  using Real = typename Physics::Real;

  FieldSpan<Real> state;
  FieldSpan<const Real> start;
  FieldSpan<const Real> marks;
  Geometry geometry;
  /// After a repair the floor is the energy at the start. Otherwise only rounding is to blame.
  bool after_repair;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k, Sums<2>& sums) const {
    if (after_repair && marks(0, i, j, k) > 0) sums.add(0, 1);
    if (!(state(slot::energy, i, j, k) <= 0)) return;
    const Primitive<Real> q = read_cell(state, i, j, k);
    const Real floor =
        after_repair ? internal_energy(read_cell(start, i, j, k))
                     : simd::max(-internal_energy(q), 8 * epsilon<Real> * Physics::total_energy(q));
    state(slot::energy, i, j, k) = floor / q.density;
    sums.add(1, (floor - internal_energy(q)) * geometry.relative_volume(i, j, k));
  }
};

/// The stages of a step, with the repair and the floor that keep density and energy positive.
template <class Physics, class Fluxes, class Real = typename Physics::Real>
class GuardedStages : public Stages<Real> {
 public:
  GuardedStages(const SchemeContext<Real>& context, const RungeKutta& method)
      : Stages<Real>(context, method), marks_("kmiso::marks", context.space, context.layout, 1) {
    // Kokkos allocates a reduction's scratch memory at its first use, which must not be in a step.
    apply_floor(result(), result(), false, context.layout.interior().with(0, 0, 0));
  }

  /// Where the step's new state goes. Its ghost cells are as `to` leaves them.
  const Field<Real>& result() const { return this->output(this->last()); }
  const Repairs& repairs() const { return repairs_; }

  /// False if no repair can make the step usable.
  bool run_all(const Field<Real>& state, const StepPlan& plan, const Physics& equations) {
    // A stage writes only the marks that it sets.
    if (has_marks_) Kokkos::deep_copy(this->context().space, marks_.storage(), 0);
    has_marks_ = true;
    const Layout& layout = state.layout();
    CheckedEnding<Real> ending{{},
                               {StencilRange(layout), layout.dimensions()},
                               static_cast<Real>(cleaning_damping(plan, plan.dt)),
                               nullptr};
    for (int stage = 0; stage <= this->last(); ++stage) {
      ending.output = this->to(this->output(stage));
      if (stage == this->last()) ending.marks = marks_.origin(0);
      this->template run<Fluxes>(stage, state, plan, equations, ending);
    }
    has_marks_ = this->take_peak() != 0;
    return !has_marks_ || repair(state, plan, equations, ending);
  }

  /// For a finished state in which rounding has left some energy at or below zero.
  void floor_rounding(const Field<Real>& state) {
    apply_floor(state, state, false, state.layout().interior());
  }

 private:
  bool repair(const Field<Real>& state, const StepPlan& plan, const Physics& equations,
              const CheckedEnding<Real>& ending) {
    const SchemeContext<Real>& context = this->context();
    WeightedStates<Real, most_stages> inputs;
    std::array<StageInput<Real>, most_stages> stages{};
    for (int stage = 0; stage <= this->last(); ++stage) {
      stages[stage] = {&this->input(stage, state), this->input_time(stage, plan),
                       this->method().stages[stage].flux_weight};
      inputs.add(*stages[stage].state, stages[stage].weight);
    }
    const Balance<Real> balance = context.surroundings.balance();
    const ForcingAccess<Real> forcing(context.surroundings.repair_forcing(stages), balance,
                                      context.layout, plan.dt);
    const StencilRange& range = ending.judge.range;
    const Box cells{{0, 0, 0}, {range.extent[0], range.extent[1], range.extent[2]}};
    RepairPass<Physics, Fluxes> kernel{equations,
                                       StateAccess<Real>(state),
                                       inputs,
                                       balance,
                                       forcing,
                                       this->widths(plan.dt),
                                       ending,
                                       range,
                                       this->peak().recorder(),
                                       0};
    double worst = verdict::marked;
    while (worst == verdict::marked) {
      ++kernel.pass;
      context.surroundings.fill_plain_ghosts(marks_);
      for_each("kmiso::repair", context.space, cells, kernel);
      worst = this->take_peak();
    }
    if (worst == verdict::unusable) return false;
    const Field<Real>* const moved = context.surroundings.moved_mass();
    for (int axis = 0; axis < context.layout.dimensions() && moved != nullptr; ++axis) {
      with_axis(axis, [&](auto constant) {
        for_each(
            "kmiso::repair::moved_mass", context.space, cells.with(axis, -1, cells.end[axis]),
            RepairedMass<decltype(kernel), decltype(constant)::value>{kernel, moved->origin(axis)});
      });
    }
    apply_floor(result(), state, true, context.layout.interior());
    for (int order = 0; order < this->wrapped_axes(); ++order) {
      context.surroundings.fill_ghosts_along(context.layout.axis_of(order), result(),
                                             plan.time + plan.dt, {});
    }
    return true;
  }

  void apply_floor(const Field<Real>& target, const Field<Real>& start, bool after_repair,
                   const Box& cells) {
    const EnergyFloor<Physics> floor{target.span(), start.const_span(), marks_.const_span(),
                                     Geometry(this->context().block), after_repair};
    const Sums<2> sums =
        reduce<Kokkos::Sum<Sums<2>>>("kmiso::repair::floor", this->context().space, cells, floor);
    repairs_.cells += sums.total(0);
    repairs_.floor_energy += sums.total(1) * this->context().block.grid().cell_volume();
  }

  Field<Real> marks_;
  bool has_marks_ = false;
  Repairs repairs_;
};

}  // namespace kmiso::detail
