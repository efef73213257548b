#include "kmiso/simulation/simulation.hpp"

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "kmiso/simulation/configured_physics.hpp"
#include "kmiso/simulation/recorder.hpp"

namespace kmiso {
namespace {

/// What the wall clock or the caller asks for after a step. The ranks follow the most urgent.
enum class Request { go_on, checkpoint, stop };

Decomposition decompose(const Config& config, const Communicator& ranks,
                        std::vector<std::string>& notes) {
  const Grid grid = read_grid(config);
  const int ghost_width = scheme_traits(config).ghost_width;
  return {grid, read_rank_layout(config, grid, ranks.size(), ghost_width, notes), ranks.rank(),
          ghost_width};
}

/// The schedules are those of the series of files, and then those of the callbacks by time.
template <class Real>
Clock read_clock(const Config& config, const detail::Start& start,
                 const std::vector<Callback<Real>>& callbacks) {
  std::optional<std::int64_t> max_steps;
  if (config.has("time.max_steps")) max_steps = config.get<std::int64_t>("time.max_steps");
  std::vector<Schedule> schedules;
  for (const std::string& name : detail::series_names(config)) {
    const auto series = start.record.series.find(name);
    schedules.emplace_back(config.get<double>(detail::interval_key(name)),
                           series == start.record.series.end() ? 0 : series->second.origin);
  }
  for (const Callback<Real>& callback : callbacks) {
    if (callback.schedule.time > 0) schedules.emplace_back(callback.schedule.time);
  }
  Clock clock(config.get<double>("time.tend"), schedules, max_steps);
  if (start.point) clock.resume(start.record.time, start.record.step, start.record.last_dt);
  return clock;
}

}  // namespace

template <class Real>
class Simulation<Real>::Engine {
 public:
  Engine(const Config& config, const Problem<Real>& problem, MPI_Comm comm,
         const ExecutionSpace& execution)
      : space(execution),
        ranks(comm),
        placement(ranks, space),
        notes(config.notes()),
        block(decompose(config, ranks, notes)),
        clock(read_clock(config, start, problem.parts().callbacks)),
        callbacks_(problem.parts().callbacks),
        series_count_(static_cast<int>(detail::series_names(config).size())),
        resuming_was_chosen_(config.given("io.continue") || config.has("io.start_from")),
        checkpoint_seconds_(config.get<double>("io.checkpoint_seconds")),
        most_seconds_(config.has("time.max_wall_seconds")
                          ? config.get<double>("time.max_wall_seconds")
                          : HUGE_VAL) {
    const Layout layout = layout_of<Real>(block);
    const ProfilingRegion region("kmiso::start");
    notes.insert(notes.end(), placement.cautions.begin(), placement.cautions.end());
    const auto first_ranks_need = [&](const Grid& grid) {
      const Decomposition first(grid, block.ranks(), 0, scheme_traits(config).ghost_width);
      return detail::Stepper<Real>::memory_need(config, problem, first);
    };
    require_memory(ranks, placement, block.grid(), first_ranks_need);
    memory = detail::Stepper<Real>::memory_need(config, problem, block);
    const auto points = detail::find_restart_points(config, problem.parts().input_file, ranks);
    ranks.together([&] {
      stepper.emplace(config, problem, site(), layout);
      transfer_.emplace(space, layout);
    });
    stepper->connect(config, problem);
    if (config.get<bool>("io.enabled"))
      recorder_.emplace(config, problem, site(), *transfer_, *stepper);
    start = detail::start_run(config, problem, points.latest_first, site(), *transfer_, *stepper);
    clock = read_clock(config, start, callbacks_);
    notes.insert(notes.end(), start.notes.begin(), start.notes.end());
    if (points.are_of_another_run && clock.finished()) {
      throw config.error("io.start_from", fmt::format("is at time {:g} and step {}, which leaves "
                                                      "no step: raise time.tend or time.max_steps",
                                                      clock.time(), clock.steps()));
    }
    if (start.point && clock.finished()) {
      notes.emplace_back(
          "that run has reached time.tend or time.max_steps, so no step is left. Raise them to go "
          "on, or start again with io.continue=false io.overwrite=true");
    }
  }

  Site site() const { return {space, ranks, block}; }
  bool finished() const { return clock.finished() || stopped; }

  void step(Simulation& owner) {
    if (is_calling_back_) throw std::logic_error("a callback cannot take a step");
    if (!has_begun_) {
      stepper->prepare(clock);
      if (recorder_) recorder_->open(start, notes);
      has_begun_ = true;
      // A resumed state has had its callbacks.
      if (!start.point) call_back(owner);
      stepper->prepare(clock);
      record(Request::go_on);
    }
    if (finished()) return;
    save_hosts_changes();
    Kokkos::Timer timer;
    stepper->advance(clock);
    stepping_seconds += timer.seconds();
    call_back(owner);
    timer.reset();
    stepper->prepare(clock);
    stepping_seconds += timer.seconds();
    record(agreed_request());
  }

  void state_changed() {
    if (start.point && !has_begun_ && !resuming_was_chosen_) {
      throw InputError(fmt::format(
          "the run has resumed from {}, and its host then set the state. To keep that, set "
          "io.continue: true and ask whether it has resumed; to start afresh, io.overwrite: true",
          start.point->describe()));
    }
    take_state();
    has_hosts_changes_ = has_begun_;
    if (finished() && !is_calling_back_) save_hosts_changes();
  }

  ExecutionSpace space;
  Communicator ranks;
  Placement placement;
  std::vector<std::string> notes;
  Decomposition block;
  detail::Start start;
  Clock clock;
  MemoryNeed memory;
  std::optional<detail::Stepper<Real>> stepper;
  double stepping_seconds = 0;
  std::atomic<bool> wants_stop = false;
  bool stopped = false;

 private:
  void take_state() {
    if (stepper->take_state(clock.time())) return;
    throw detail::step_failure(clock.steps(), clock.time(), stepper->bad_cell());
  }

  void save_hosts_changes() {
    if (std::exchange(has_hosts_changes_, false) && recorder_) recorder_->amend();
  }

  void call_back(Simulation& owner) {
    int schedule = series_count_;
    for (const auto& [every, call] : callbacks_) {
      if (every.time > 0 ? !clock.is_on(schedule++) : clock.steps() % every.steps != 0) continue;
      is_calling_back_ = true;
      try {
        call(owner);
      } catch (...) {
        is_calling_back_ = false;
        throw;
      }
      is_calling_back_ = false;
      // It may have written to the state without saying so.
      if (!std::exchange(has_hosts_changes_, false)) take_state();
    }
  }

  Request agreed_request() const {
    Request own =
        since_checkpoint_.seconds() >= checkpoint_seconds_ ? Request::checkpoint : Request::go_on;
    if (wants_stop || since_set_up_.seconds() >= most_seconds_) own = Request::stop;
    return static_cast<Request>(static_cast<int>(ranks.max(static_cast<int>(own))));
  }

  void record(Request request) {
    stopped = request == Request::stop && !clock.finished();
    if (!recorder_) return;
    recorder_->record(clock, request != Request::go_on || finished());
    if (request != Request::go_on) since_checkpoint_.reset();
    if (finished()) recorder_->close();
  }

  std::vector<Callback<Real>> callbacks_;
  int series_count_;
  bool resuming_was_chosen_;
  double checkpoint_seconds_;
  double most_seconds_;
  Kokkos::Timer since_set_up_;
  Kokkos::Timer since_checkpoint_;
  std::optional<FieldTransfer<Real>> transfer_;
  std::optional<detail::Recorder<Real>> recorder_;
  bool has_begun_ = false;
  bool has_hosts_changes_ = false;
  bool is_calling_back_ = false;
};

template <class Real>
Simulation<Real>::Simulation(const Config& config, const Problem<Real>& problem, MPI_Comm comm,
                             const ExecutionSpace& space) {
  if (!Kokkos::is_initialized()) {
    throw std::logic_error("Kokkos is not running: make a kmiso::Runtime first");
  }
  const std::string precision = std::is_same_v<Real, float> ? "float" : "double";
  if (config.given("precision") && config.get<std::string>("precision") != precision) {
    throw config.error("precision", "must be " + precision + " in this program");
  }
  Config in_force = config;
  in_force.force("precision", {precision});
  Problem<Real> whole;
  Communicator(comm).together([&] { whole = detail::with_configured_physics(config, problem); });
  const std::string law = whole.parts().gas_table ? "table"
                          : whole.parts().gas_law ? "program"
                          : is_isothermal(config) ? "isothermal"
                                                  : "ideal";
  if (config.given("eos.law") && config.get<std::string>("eos.law") != law) {
    throw config.error("eos.law", "must be " + law + " for this problem");
  }
  in_force.force("eos.law", {law});
  if (const auto& table = whole.parts().gas_table) {
    in_force.force("eos.table_checksum", Key::Words(1, table->checksum()));
    if (!whole.parts().initial_gamma)
      in_force.note_if_given("eos.gm", "has no effect with a table");
  }
  engine_ = std::make_unique<Engine>(in_force, whole, comm, space);
}

template <class Real>
Simulation<Real>::~Simulation() = default;

template <class Real>
Simulation<Real>::Simulation(Simulation&&) noexcept = default;

template <class Real>
Simulation<Real>& Simulation<Real>::operator=(Simulation&&) noexcept = default;

template <class Real>
void Simulation<Real>::step() {
  engine_->step(*this);
}

template <class Real>
void Simulation<Real>::advance_to(double time) {
  Clock& clock = engine_->clock;
  if (!(time >= 0) || clock.time() > time * (1 + 1e-12) || clock.end_time() * (1 + 1e-12) < time) {
    throw InputError(fmt::format("cannot advance to {}: the run is at {}, and time.tend is {}",
                                 time, clock.time(), clock.end_time()));
  }
  clock.pause_at(time);
  while (!finished() && !clock.has_reached(time)) step();
}

template <class Real>
void Simulation<Real>::run() {
  do {
    step();
  } while (!finished());
}

template <class Real>
void Simulation<Real>::request_stop() {
  engine_->wants_stop = true;
}

template <class Real>
bool Simulation<Real>::finished() const {
  return engine_->finished();
}

template <class Real>
bool Simulation<Real>::stopped_early() const {
  return engine_->stopped;
}

template <class Real>
bool Simulation<Real>::resumed() const {
  return engine_->start.point.has_value();
}

template <class Real>
const Clock& Simulation<Real>::clock() const {
  return engine_->clock;
}

template <class Real>
const Field<Real>& Simulation<Real>::state() const {
  return engine_->stepper->state();
}

template <class Real>
Field<Real> Simulation<Real>::scalar(const std::string& name) const {
  const auto fields = engine_->stepper->processes().carried_fields();
  if (!fields.contains(name)) throw InputError("this run has no scalar " + name);
  return fields.at(name);
}

template <class Real>
void Simulation<Real>::state_changed() {
  engine_->state_changed();
}

template <class Real>
const Decomposition& Simulation<Real>::block() const {
  return engine_->block;
}

template <class Real>
Totals Simulation<Real>::totals() const {
  return integrate(engine_->site(), state(), engine_->stepper->cleaning());
}

template <class Real>
Repairs Simulation<Real>::repairs() const {
  return engine_->stepper->repairs();
}

template <class Real>
double Simulation<Real>::stepping_seconds() const {
  return engine_->stepping_seconds;
}

template <class Real>
const Placement& Simulation<Real>::placement() const {
  return engine_->placement;
}

template <class Real>
int Simulation<Real>::snapshot_field_count() const {
  const detail::Stepper<Real>& stepper = *engine_->stepper;
  return stepper.stored_state().components() + static_cast<int>(stepper.extra_field_names().size());
}

template <class Real>
MemoryNeed Simulation<Real>::memory_need() const {
  return engine_->memory;
}

template <class Real>
const std::vector<std::string>& Simulation<Real>::notes() const {
  return engine_->notes;
}

template class Simulation<float>;
template class Simulation<double>;

}  // namespace kmiso
