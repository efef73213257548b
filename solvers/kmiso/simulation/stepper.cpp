#include "kmiso/simulation/stepper.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kmiso/core/field_transfer.hpp"
#include "kmiso/simulation/culprit.hpp"

namespace kmiso::detail {
namespace {

constexpr int most_halvings = 20;
/// With shorter steps, it would take a billion of them to double the time.
constexpr double least_share_of_time = 1e-9;

template <class Real>
void scale_cleaning(const ExecutionSpace& space, const Field<Real>& state, Real factor) {
  const FieldSpan<Real> values = state.span();
  for_each(
      "kmiso::scale_cleaning", space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k) { values(slot::cleaning, i, j, k) *= factor; });
}

}  // namespace

RunError step_failure(std::int64_t step, double time, const std::string& cause) {
  return RunError{fmt::format("step {}, time {:g}: {}", step, time, cause)};
}

template <class Real>
Stepper<Real>::Stepper(const Config& config, const Problem<Real>& problem, const Site& site,
                       const Layout& layout)
    : site_(site),
      traits_(scheme_traits(config)),
      cfl_length_(config.get<double>("mhd.cfl_number") * site.block.grid().smallest_spacing()),
      min_dt_(config.has("time.min_dt") ? config.get<double>("time.min_dt") : 0),
      has_gas_law_(problem.parts().gas_law),
      step_limits_(problem.parts().step_limits),
      state_(make_state<Real>("kmiso::state", site.space, layout, has_gas_law_)),
      environment_(config, problem, site.space, site.ranks, site.block, layout),
      scheme_(make_scheme<Real>(config, {site.space, site.ranks, site.block.grid(), layout,
                                         environment_, has_gas_law_})) {}

template <class Real>
MemoryNeed Stepper<Real>::memory_need(const Config& config, const Problem<Real>& problem,
                                      const Decomposition& block) {
  const Layout layout(block.cells(), block.ghosts(), sizeof(Real));
  const int components = (1 + scheme_traits(config).work_states) *
                             (problem.parts().gas_law ? slot::count_with_gas : slot::count) +
                         1 + Environment<Real>::rate_components(problem);
  const auto bytes = [](std::int64_t values) { return static_cast<double>(values) * sizeof(Real); };
  const double halo = bytes(Halo<Real>::buffer_size(block, layout, slot::count));
  const auto transfer = static_cast<double>(FieldTransfer<Real>::bytes(layout));
  return {components * bytes(layout.component_stride()) + halo, transfer + (on_device ? halo : 0)};
}

template <class Real>
bool Stepper<Real>::has_fixed_boundary() const {
  return site_.ranks.max(environment_.has_fixed_boundary() ? 1 : 0) > 0;
}

template <class Real>
bool Stepper<Real>::take_state(double time) {
  environment_.fill_ghosts(state_, time);
  signal_speed_ = scheme_->signal_speed(state_);
  return std::isfinite(signal_speed_);
}

template <class Real>
std::string Stepper<Real>::bad_cell() const {
  return Culprit<Real>{site_, stored_state()}.bad_value();
}

template <class Real>
void Stepper<Real>::carry_on(double time, const Repairs& earlier, Cleaning earlier_cleaning) {
  beside_scheme_ = earlier;
  if (earlier_cleaning == traits_.cleaning) return;
  const double speed = cleaning_share * signal_speed_;
  scale_cleaning(site_.space, state_,
                 static_cast<Real>(traits_.cleaning == Cleaning::plain ? speed : 1 / speed));
  take_state(time);
}

template <class Real>
void Stepper<Real>::advance(Clock& clock) {
  const ProfilingRegion region("kmiso::step");
  const std::int64_t step = clock.steps() + 1;
  if (!std::isfinite(signal_speed_)) throw step_failure(clock.steps(), clock.time(), bad_cell());
  const double stable_dt = cfl_length_ / signal_speed_;
  const double least_dt = min_dt_ > 0 ? min_dt_ : least_share_of_time * clock.time();
  if (stable_dt <= least_dt) {
    throw step_failure(step, clock.time(),
                       fmt::format("the time step has collapsed to {:g} (see time.min_dt): {}",
                                   stable_dt, Culprit<Real>{site_, state_}.fastest_cell()));
  }
  // The waves that break out of a jump in the initial state are faster than any in that state.
  const double caution = !traits_.is_guarded || step > 2 ? 1 : step == 1 ? 0.25 : 0.5;
  StepPlan plan{clock.time(), clock.limit(limited(caution * stable_dt, clock, least_dt)), stable_dt,
                signal_speed_};
  StepOutcome<Real> outcome = attempt(plan, step);
  for (int halvings = 0; outcome.rejected != nullptr; ++halvings) {
    if (halvings == most_halvings || plan.dt / 2 <= least_dt) {
      throw step_failure(step, clock.time(),
                         fmt::format("the time step has collapsed: even with {:g}, {}", plan.dt,
                                     Culprit<Real>{site_, *outcome.rejected}.bad_value()));
    }
    plan.dt /= 2;
    ++beside_scheme_.retries;
    outcome = attempt(plan, step);
  }
  signal_speed_ = outcome.signal_speed;
  clock.advance(plan.dt);
  if (!std::isfinite(signal_speed_)) throw step_failure(step, clock.time(), bad_cell());
  // Landing on an output can round the time. A resumed run fills its ghosts at the rounded one.
  if (clock.time() != plan.time + plan.dt) environment_.fill_ghosts(state_, clock.time());
}

template <class Real>
double Stepper<Real>::limited(double longest, const Clock& clock, double least_dt) const {
  for (const Measure<Real>& limit : step_limits_) {
    const double own = limit.measure({site_, state_, clock.time()});
    const double dt = -site_.ranks.max(own > 0 ? -own : 0);
    if (dt <= least_dt) {
      throw step_failure(
          clock.steps() + 1, clock.time(),
          fmt::format("the time step has collapsed: the limit {} is {:g} or not a number",
                      limit.name, std::abs(dt)));
    }
    longest = std::min(longest, dt);
  }
  return longest;
}

template <class Real>
StepOutcome<Real> Stepper<Real>::attempt(const StepPlan& plan, std::int64_t step) {
  try {
    return scheme_->advance(state_, plan);
  } catch (const std::exception& error) {
    throw step_failure(step, plan.time, error.what());
  }
}

template <class Real>
Repairs Stepper<Real>::repairs() const {
  std::array sums = {scheme_->repairs().cells, scheme_->repairs().floor_energy};
  site_.ranks.sum(sums);
  return {beside_scheme_.cells + sums[0], beside_scheme_.retries,
          beside_scheme_.floor_energy + sums[1]};
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace kmiso::detail
