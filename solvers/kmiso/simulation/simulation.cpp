#include "kmiso/simulation/simulation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/simulation/culprit.hpp"
#include "kmiso/simulation/environment.hpp"
#include "kmiso/simulation/run_folder.hpp"
#include "kmiso/simulation/snapshot.hpp"

namespace kmiso {
namespace {

constexpr int most_halvings = 20;
/// With shorter steps, it would take a billion of them to double the time.
constexpr double least_share_of_time = 1e-9;

Decomposition decompose(const Config& config, const Communicator& ranks,
                        std::vector<std::string>& notes) {
  const Grid grid = read_grid(config);
  const int ghost_width = scheme_traits(config).ghost_width;
  return {grid, read_rank_layout(config, grid, ranks.size(), ghost_width, notes), ranks.rank(),
          ghost_width};
}

Clock read_clock(const Config& config) {
  std::optional<std::int64_t> max_steps;
  if (config.has("time.max_steps")) max_steps = config.get<std::int64_t>("time.max_steps");
  return {config.get<double>("time.tend"), config.get<double>("time.dt_output"), max_steps};
}

template <class Real>
MemoryNeed estimate_memory(const Config& config, const Problem<Real>& problem,
                           const Decomposition& block, const Layout& layout) {
  const int components = slot::count + scheme_traits(config).work_components +
                         detail::Environment<Real>::rate_components(problem);
  const auto bytes = [](std::int64_t values) { return static_cast<double>(values) * sizeof(Real); };
  const double halo = bytes(Halo<Real>::buffer_size(block, layout, slot::count));
  const double transfer = bytes(layout.interior().size());
  return {components * bytes(layout.component_stride()) + halo + transfer,
          on_device ? halo + transfer : 0};
}

}  // namespace

template <class Real>
class Simulation<Real>::Engine {
 public:
  Engine(const Config& config, const Problem<Real>& problem, MPI_Comm comm,
         const ExecutionSpace& execution)
      : space(execution),
        ranks(comm),
        notes(config.notes()),
        block(decompose(config, ranks, notes)),
        clock(read_clock(config)),
        cfl_length_(config.get<double>("mhd.cfl_number") * block.grid().smallest_spacing()),
        min_dt_(config.has("time.min_dt") ? config.get<double>("time.min_dt") : 0),
        is_guarded_(scheme_traits(config).is_guarded),
        config_text_(config.to_yaml()) {
    const auto& parts = problem.parts();
    if (!parts.initialise) throw InputError("the problem has no initial state");
    const Layout layout(block.cells(), block.ghosts(), sizeof(Real));
    memory = estimate_memory(config, problem, block, layout);
    require_memory(ranks, memory);
    if (config.get<bool>("io.enabled")) {
      folder_.emplace(config);
      ranks.on_rank(0, [&] { folder_->check(parts.input_file); });
    }
    ranks.together([&] {
      state.emplace("kmiso::state", space, layout, slot::count);
      environment_.emplace(config, problem, space, ranks, block, layout);
      scheme_ = make_scheme<Real>(config, {space, ranks, block.grid(), layout, *environment_});
      parts.initialise({space, block, *state, config.get<std::uint64_t>("problem.seed")});
    });
    if (!take_state()) throw InputError("the initial state is not physical: " + bad_cell());
  }

  void step() {
    if (outputs_ == 0) write_output();
    if (clock.finished()) return;
    const Kokkos::Timer timer;
    advance();
    stepping_seconds += timer.seconds();
    if (clock.output_due()) write_output();
  }

  /// Makes the ghost cells and the signal speed match the state. False if it is not physical.
  bool take_state() {
    environment_->fill_ghosts(*state, clock.time());
    signal_speed_ = scheme_->signal_speed(*state);
    return std::isfinite(signal_speed_);
  }

  RunError failure(std::int64_t step, const std::string& cause) const {
    return RunError{fmt::format("step {}, time {:g}: {}", step, clock.time(), cause)};
  }

  std::string bad_cell() const { return culprit(*state).bad_value(); }

  Totals totals() const { return integrate(space, ranks, block, *state, is_guarded_); }

  Repairs repairs() const {
    std::array sums = {scheme_->repairs().cells, scheme_->repairs().floor_energy};
    ranks.sum(sums);
    return {sums[0], retries_, sums[1]};
  }

  ExecutionSpace space;
  Communicator ranks;
  std::vector<std::string> notes;
  Decomposition block;
  Clock clock;
  MemoryNeed memory;
  std::optional<Field<Real>> state;
  double stepping_seconds = 0;

 private:
  detail::Culprit<Real> culprit(const Field<Real>& field) const {
    return {space, ranks, block, field};
  }

  void advance() {
    const ProfilingRegion region("kmiso::step");
    const double stable_dt = cfl_length_ / signal_speed_;
    const double least_dt = min_dt_ > 0 ? min_dt_ : least_share_of_time * clock.time();
    if (stable_dt <= least_dt) {
      throw failure(clock.steps() + 1,
                    fmt::format("the time step has collapsed to {:g} (see time.min_dt): {}",
                                stable_dt, culprit(*state).fastest_cell()));
    }
    // The waves that break out of a jump in the initial state are faster than any in that state.
    const double caution = !is_guarded_ || clock.steps() > 1 ? 1 : clock.steps() == 0 ? 0.25 : 0.5;
    StepPlan plan{clock.time(), clock.limit(caution * stable_dt), stable_dt, signal_speed_};
    StepOutcome<Real> outcome = attempt(plan);
    for (int halvings = 0; outcome.rejected != nullptr; ++halvings) {
      if (halvings == most_halvings || plan.dt / 2 <= least_dt) {
        throw failure(clock.steps() + 1,
                      fmt::format("the time step has collapsed: even with {:g}, {}", plan.dt,
                                  culprit(*outcome.rejected).bad_value()));
      }
      plan.dt /= 2;
      ++retries_;
      outcome = attempt(plan);
    }
    signal_speed_ = outcome.signal_speed;
    clock.advance(plan.dt);
    if (!std::isfinite(signal_speed_)) throw failure(clock.steps(), bad_cell());
  }

  StepOutcome<Real> attempt(const StepPlan& plan) {
    try {
      return scheme_->advance(*state, plan);
    } catch (const std::exception& error) {
      throw failure(clock.steps() + 1, error.what());
    }
  }

  void write_output() {
    const std::int64_t number = outputs_++;
    if (!folder_) return;
    const ProfilingRegion region("kmiso::output");
    if (number == 0) ranks.on_rank(0, [&] { folder_->prepare(); });
    detail::write_snapshot(folder_->unfinished_snapshot(),
                           {clock.time(), clock.steps(), config_text_}, space, ranks, block,
                           *state);
    const Totals sums = totals();
    const Repairs done = repairs();
    ranks.on_rank(0, [&] {
      folder_->publish_snapshot(number);
      folder_->append_history({{"step", clock.steps()},
                               {"time", clock.time()},
                               {"dt", clock.last_dt()},
                               {"mass", sums.mass},
                               {"energy", sums.energy},
                               {"kinetic_energy", sums.kinetic_energy},
                               {"magnetic_energy", sums.magnetic_energy},
                               {"repaired_cells", done.cells},
                               {"retries", done.retries},
                               {"floor_energy", done.floor_energy}},
                              number == 0);
    });
  }

  double cfl_length_;
  double min_dt_;
  bool is_guarded_;
  std::string config_text_;
  std::optional<detail::RunFolder> folder_;
  std::optional<detail::Environment<Real>> environment_;
  std::unique_ptr<Scheme<Real>> scheme_;
  double signal_speed_ = 0;
  double retries_ = 0;
  std::int64_t outputs_ = 0;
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
  engine_ = std::make_unique<Engine>(config, problem, comm, space);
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
const Clock& Simulation<Real>::clock() const {
  return engine_->clock;
}

template <class Real>
const Field<Real>& Simulation<Real>::state() const {
  return *engine_->state;
}

template <class Real>
void Simulation<Real>::state_changed() {
  if (!engine_->take_state()) throw engine_->failure(clock().steps(), engine_->bad_cell());
}

template <class Real>
const Decomposition& Simulation<Real>::block() const {
  return engine_->block;
}

template <class Real>
Totals Simulation<Real>::totals() const {
  return engine_->totals();
}

template <class Real>
Repairs Simulation<Real>::repairs() const {
  return engine_->repairs();
}

template <class Real>
double Simulation<Real>::stepping_seconds() const {
  return engine_->stepping_seconds;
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
