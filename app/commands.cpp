#include "commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kmiso/kmiso.hpp>

#include "progress.hpp"

namespace kmiso::app {
namespace {

enum class Action { run, check };

bool is_root() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

/// Lines start with `lead`, which makes them comments in the YAML that `check` prints.
template <class Real>
void describe(const Config& config, const Simulation<Real>& simulation, const char* lead) {
  const Grid& grid = simulation.block().grid();
  fmt::print("{}kmiso {}: {}, {} x {} x {} cells, scheme {}, {}, {} rank(s), {}\n", lead, version,
             config.get<std::string>("problem.name"), grid[0].cells, grid[1].cells, grid[2].cells,
             config.get<std::string>("mhd.scheme"), config.get<std::string>("precision"),
             fmt::join(simulation.block().ranks(), " x "), backend);
  for (const std::string& note : simulation.notes()) fmt::print("{}note: {}\n", lead, note);
  if (config.get<bool>("io.enabled")) {
    fmt::print("{}output: {}\n", lead, config.path("io.save_dir").lexically_normal().string());
  }
  std::fflush(stdout);
}

template <class Real>
void print_needs(const Config& config, const Simulation<Real>& simulation) {
  const MemoryNeed memory = simulation.memory_need();
  const auto block_cells = static_cast<double>(simulation.state().layout().interior().size());
  fmt::print("# memory: {} a rank, {:.0f} bytes a cell\n", describe_bytes(memory.fields),
             memory.fields / block_cells);
  const double snapshots = config.get<bool>("io.enabled") ? simulation.clock().output_count() : 0;
  const auto cells = static_cast<double>(simulation.block().grid().cell_count());
  fmt::print("# disk: {} in up to {:.0f} snapshots\n",
             describe_bytes(snapshots * cells * slot::count * sizeof(Real)), snapshots);
}

template <class Real>
void perform(Action action, const Config& config) {
  Simulation<Real> simulation(config, make_built_in<Real>(config));
  const bool speaks = is_root();
  if (speaks) describe(config, simulation, action == Action::check ? "# " : "");
  if (action == Action::check) {
    if (!speaks) return;
    fmt::print("{}", config.to_yaml());
    return print_needs(config, simulation);
  }
  Progress progress(simulation.block().grid().cell_count());
  const bool shows_progress = speaks && config.get<bool>("io.enabled");
  do {
    simulation.step();
    if (shows_progress) progress.update(simulation.clock(), simulation.stepping_seconds());
  } while (!simulation.finished());
  const Repairs repairs = simulation.repairs();
  if (speaks) progress.finish(simulation.clock(), simulation.stepping_seconds(), repairs);
}

int start(Action action, const Request& request) {
  return guarded_main([&] {
    Input input = Input::load(request.config_file, MPI_COMM_WORLD);
    for (const std::string& assignment : request.overrides) input.set(assignment);
    const Config config = configure_built_in(input);
    if (config.get<std::string>("precision") == "float") return perform<float>(action, config);
    perform<double>(action, config);
  });
}

}  // namespace

int run(const Request& request) { return start(Action::run, request); }

int check(const Request& request) { return start(Action::check, request); }

int list_problems() {
  for (const BuiltInProblem& problem : built_in_problems()) {
    fmt::print("{:24}{}\n", problem.name, problem.summary);
  }
  return exit_status::finished;
}

int list_keys() {
  Schema keys = simulation_keys();
  keys.insert(keys.begin(), problem_name_key());
  fmt::print("# Configuration keys\n\n`kmiso keys` prints this page.\n\n{}", document(keys));
  for (const BuiltInProblem& problem : built_in_problems()) {
    fmt::print("\n## `{}`\n\n{}.\n", problem.name, problem.summary);
    if (!problem.keys.empty()) fmt::print("\n{}", document(problem.keys));
  }
  return exit_status::finished;
}

}  // namespace kmiso::app
