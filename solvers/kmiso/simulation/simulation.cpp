#include "kmiso/simulation/simulation.hpp"

#include <fmt/format.h>

#include <atomic>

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

Clock read_clock(const Config& config, const detail::Start& start) {
  std::optional<std::int64_t> max_steps;
  if (config.has("time.max_steps")) max_steps = config.get<std::int64_t>("time.max_steps");
  std::vector<Schedule> schedules;
  for (const std::string& name : detail::series_names(config)) {
    const auto series = start.record.series.find(name);
    schedules.emplace_back(config.get<double>(detail::interval_key(name)),
                           series == start.record.series.end() ? 0 : series->second.origin);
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
        clock(read_clock(config, start)),
        checkpoint_seconds_(config.get<double>("io.checkpoint_seconds")),
        most_seconds_(config.has("time.max_wall_seconds")
                          ? config.get<double>("time.max_wall_seconds")
                          : HUGE_VAL) {
    if (!problem.parts().initialise) throw InputError("the problem has no initial state");
    const Layout layout(block.cells(), block.ghosts(), sizeof(Real));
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
    if (config.get<bool>("io.enabled")) {
      const detail::StateFiles<Real> files{site(), *transfer_, stepper->state()};
      recorder_.emplace(config, problem, files, *stepper);
    }
    start = detail::start_run(config, problem, points.latest_first, site(), *transfer_, *stepper);
    clock = read_clock(config, start);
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

  void step() {
    if (!has_begun_) {
      if (recorder_) recorder_->open(start, notes);
      has_begun_ = true;
      record(Request::go_on);
    }
    if (finished()) return;
    const Kokkos::Timer timer;
    stepper->advance(clock);
    const Request request = agreed_request();
    stepping_seconds += timer.seconds();
    record(request);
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

  double checkpoint_seconds_;
  double most_seconds_;
  Kokkos::Timer since_set_up_;
  Kokkos::Timer since_checkpoint_;
  std::optional<FieldTransfer<Real>> transfer_;
  std::optional<detail::Recorder<Real>> recorder_;
  bool has_begun_ = false;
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
  engine_ = std::make_unique<Engine>(in_force, problem, comm, space);
}

template <class Real>
Simulation<Real>::~Simulation() = default;

template <class Real>
Simulation<Real>::Simulation(Simulation&&) noexcept = default;

template <class Real>
Simulation<Real>& Simulation<Real>::operator=(Simulation&&) noexcept = default;

template <class Real>
void Simulation<Real>::step() {
  engine_->step();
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
void Simulation<Real>::state_changed() {
  if (engine_->stepper->take_state(clock().time())) return;
  throw detail::step_failure(clock().steps(), clock().time(), engine_->stepper->bad_cell());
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
