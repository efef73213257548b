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
      has_gas_law_(problem.parts().has_gas_law()),
      splits_initial_field_(problem.parts().splits_initial_field),
      has_potential_field_(problem.parts().magnetogram ||
                           config.has("potential_field.magnetogram")),
      initialises_ghosts_(problem.parts().initialises_ghosts),
      step_limits_(problem.parts().step_limits),
      state_(make_state<Real>("kmiso::state", site.space, layout, has_gas_law_)),
      evolved_(state_),
      environment_(config, problem, site, layout),
      scheme_(make_scheme<Real>(config, {site.space, site.ranks, site.block, layout, environment_,
                                         has_gas_law_, environment_.is_hydrostatic()})) {
  if (!problem.parts().has_background_field()) return;
  evolved_ = make_state<Real>("kmiso::state::evolved", site.space, layout, has_gas_law_);
  background_.emplace(config, site, layout, problem.parts().background_field, has_gas_law_);
  environment_.set_background_field(background_->field());
  environment_.add_rates(RateCount::all, true,
                         [this](const auto& task) { background_->add_rates(task); });
}

template <class Real>
void Stepper<Real>::connect(const Config& config, const Problem<Real>& problem) {
  environment_.make_boundaries(config, problem);
  processes_.make(problem.parts().processes, {config, site_, state_.layout()}, environment_);
  derived_fields_ = processes_.derived_fields();
  if (const auto& table = environment_.table()) {
    derived_fields_.push_back(
        {"temperature", [&table](const Field<Real>& state, const Field<Real>& target) {
           table->fill_temperature(state, target);
         }});
  }
  if (std::ssize(derived_fields_) > slot::count) {
    throw InputError(fmt::format("a run can have at most {} derived fields", slot::count));
  }
}

template <class Real>
MemoryNeed Stepper<Real>::memory_need(const Config& config, const Problem<Real>& problem,
                                      const Decomposition& block) {
  const auto& parts = problem.parts();
  const Layout layout = layout_of<Real>(block);
  const int backgrounds = parts.has_background_field() ? 1 : 0;
  const int components = (1 + backgrounds + scheme_traits(config).work_states) *
                             (parts.has_gas_law() ? slot::count_with_gas : slot::count) +
                         1 + 3 * backgrounds + Environment<Real>::components(problem);
  double processes = 0;
  for (const ProcessPlan<Real>& plan : parts.processes) {
    if (plan.bytes) processes += plan.bytes(config, block);
  }
  const auto bytes = [](std::int64_t values) { return static_cast<double>(values) * sizeof(Real); };
  const double halo = bytes(Halo<Real>::buffer_size(block, layout, slot::count));
  const auto split_axes = static_cast<double>(3 - std::ranges::count(block.ranks(), 1));
  const auto transfer = static_cast<double>(FieldTransfer<Real>::bytes(layout));
  return {components * bytes(layout.component_stride()) + halo + processes,
          transfer + ((on_device ? 1 : 0) + split_axes) * halo};
}

template <class Real>
bool Stepper<Real>::needs_initial_state() const {
  return environment_.needs_initial_state() || splits_initial_field_ ||
         !processes_.carried_fields().empty();
}

template <class Real>
std::vector<std::string> Stepper<Real>::extra_field_names() const {
  std::vector<std::string> names;
  for (const auto& [name, field] : processes_.carried_fields()) names.push_back(name);
  for (const auto& [name, fill] : derived_fields_) names.push_back(name);
  return names;
}

template <class Real>
Field<Real> Stepper<Real>::derive(int index) const {
  Field<Real> target = scheme_->idle_field().slice(index);
  derived_fields_[index].fill(evolved_, target);
  return target;
}

template <class Real>
bool Stepper<Real>::take_state(double time) {
  if (environment_.table()) environment_.table()->forget_miss();
  if (background_) background_->copy(state_, evolved_, -1);
  settle(time);
  return std::isfinite(signal_speed_);
}

template <class Real>
bool Stepper<Real>::take_initial_state() {
  if (background_) background_->copy(state_, evolved_, -1);
  environment_.hold_temperature(evolved_, evolved_.layout().with_ghosts());
  processes_.start(evolved_);
  if (splits_initial_field_) {
    const Field<Real> field = evolved_.slice(slot::magnetic, 3);
    initialises_ghosts_ ? environment_.ghosts().halo().exchange(field)
                        : environment_.fill_plain_ghosts(field);
    background_->take_over(field);
    if (!has_potential_field_) background_->check();
    for (int face = 0; face < 6; ++face)
      background_->check_mirror(face, environment_.kinds()[face]);
  }
  environment_.find_balance(evolved_);
  settle(0);
  return std::isfinite(signal_speed_);
}

template <class Real>
void Stepper<Real>::settle(double time) {
  process_limit_.reset();
  environment_.hold_temperature(evolved_, evolved_.layout().interior());
  if (background_) background_->round(evolved_);
  environment_.fill_ghosts(evolved_, time, GasNeed::both);
  signal_speed_ = scheme_->signal_speed(evolved_);
  if (!background_) return;
  background_->copy(with_gas(evolved_), stored_state(), 1);
  signal_speed_ = std::max(signal_speed_, site_.ranks.max(background_->signal_speed(evolved_)));
}

template <class Real>
std::string Stepper<Real>::with_cause(const std::string& symptom) const {
  const std::string miss =
      environment_.table() ? environment_.table()->describe_miss(site_.ranks) : "";
  return miss.empty() ? symptom : miss + "; " + symptom;
}

template <class Real>
std::string Stepper<Real>::bad_cell() const {
  return with_cause(Culprit<Real>{site_, stored_state()}.bad_value());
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
void Stepper<Real>::prepare(const Clock& clock) {
  if (process_limit_) return;
  if (!std::isfinite(signal_speed_)) throw step_failure(clock.steps(), clock.time(), bad_cell());
  try {
    process_limit_ = processes_.prepare(site_.ranks, evolved_, clock.time());
  } catch (const RunError& error) {
    throw step_failure(clock.steps(), clock.time(), error.what());
  }
}

template <class Real>
StepPlan Stepper<Real>::plan_step(const Clock& clock, double least_dt) const {
  const std::int64_t step = clock.steps() + 1;
  const auto collapse = [&](double dt, const std::string& cause) {
    return step_failure(
        step, clock.time(),
        fmt::format("the time step has collapsed to {:g} (see time.min_dt): {}", dt, cause));
  };
  StepPlan plan{clock.time(), 0, cfl_length_ / signal_speed_, signal_speed_};
  if (plan.stable_dt <= least_dt) {
    throw collapse(plan.stable_dt, Culprit<Real>{site_, state_}.fastest_cell());
  }
  const double limit = process_limit_.value_or(0);
  if (limit <= least_dt) throw collapse(limit, "a term such as resistivity or radiation limits it");
  double longest = std::min(plan.stable_dt, limit);
  if (traits_.is_upwind && std::isfinite(limit)) longest = 1 / (1 / plan.stable_dt + 1 / limit);
  if (!traits_.is_guarded && limit < plan.stable_dt) {
    // MISO's cleaning follows the step that the sources allow.
    plan = {plan.time, 0, limit, cfl_length_ / limit};
  }
  // The waves that break out of a jump in the initial state are faster than any in that state.
  const double caution = !traits_.is_guarded || step > 2 ? 1 : step == 1 ? 0.25 : 0.5;
  plan.dt = clock.limit(limited(caution * longest, clock, least_dt));
  return plan;
}

template <class Real>
void Stepper<Real>::advance(Clock& clock) {
  const ProfilingRegion region("kmiso::step");
  prepare(clock);
  const std::int64_t step = clock.steps() + 1;
  const double least_dt = min_dt_ > 0 ? min_dt_ : least_share_of_time * clock.time();
  StepPlan plan = plan_step(clock, least_dt);
  StepOutcome<Real> outcome = attempt(plan, step);
  for (int halvings = 0; outcome.rejected != nullptr; ++halvings) {
    if (halvings == most_halvings || plan.dt / 2 <= least_dt) {
      throw step_failure(
          step, clock.time(),
          with_cause(fmt::format("the time step has collapsed: even with {:g}, {}", plan.dt,
                                 Culprit<Real>{site_, *outcome.rejected}.bad_value())));
    }
    plan.dt /= 2;
    ++beside_scheme_.retries;
    outcome = attempt(plan, step);
  }
  signal_speed_ = outcome.signal_speed;
  process_limit_.reset();
  clock.advance(plan.dt);
  if (finish_step({clock.time(), plan.dt, step}) || background_) {
    settle(clock.time());
  } else if (clock.time() != plan.time + plan.dt) {
    // Landing on an output can round the time. A resumed run fills its ghosts at the rounded one.
    environment_.fill_ghosts(evolved_, clock.time(), GasNeed::both);
  }
  if (!std::isfinite(signal_speed_)) throw step_failure(step, clock.time(), bad_cell());
}

template <class Real>
bool Stepper<Real>::finish_step(const StepEnd& step) {
  try {
    return processes_.finish_step(evolved_, step);
  } catch (const RunError& error) {
    // A state that is not physical makes a solver fail too.
    settle(step.time);
    throw step_failure(step.number, step.time,
                       std::isfinite(signal_speed_) ? error.what() : bad_cell());
  }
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
  if (environment_.table()) environment_.table()->forget_miss();
  try {
    return scheme_->advance(evolved_, plan);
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
