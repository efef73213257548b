#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kmiso/core/field_transfer.hpp"
#include "kmiso/core/runtime.hpp"
#include "kmiso/kmiso.h"
#include "kmiso/problems/catalogue.hpp"
#include "kmiso/simulation/simulation.hpp"

namespace kmiso::detail {

struct Session {
  explicit Session(MPI_Comm comm) : runtime(comm), ranks(comm) {}

  Runtime runtime;
  Communicator ranks;
};

/// A simulation whose fields go to and from dense arrays of doubles.
template <class Real>
class Coupling {
 public:
  Coupling(const Config& config, const Communicator& ranks)
      : simulation(config, make_built_in<Real>(config), ranks.handle()),
        ranks_(ranks),
        cells_(simulation.state().layout().interior()),
        transfer_(ExecutionSpace(), simulation.state().layout()) {}

  void get(const char* name, double* values, std::int64_t count) const {
    gather(component(name, values, count), values);
  }

  void set(const char* name, const double* values, std::int64_t count) {
    const int c = component(name, values, count);
    std::vector<double> before(count);
    gather(c, before.data());
    try {
      scatter(c, values);
    } catch (const std::runtime_error& refusal) {
      scatter(c, before.data());
      throw InputError(refusal.what());
    }
  }

  Simulation<Real> simulation;

 private:
  int component(const char* name, const double* values, std::int64_t count) const {
    const std::string wanted = name != nullptr ? name : "";
    const auto found = std::ranges::find(field_names, wanted);
    ranks_.together([&] {
      if (found == field_names.end()) {
        throw InputError(fmt::format("there is no field '{}'; there are {}", wanted,
                                     fmt::join(field_names, ", ")));
      }
      if (values != nullptr && count == cells_.size()) return;
      throw InputError(fmt::format("{} needs an array of {} values on rank {}, not of {}", wanted,
                                   cells_.size(), ranks_.rank(), values != nullptr ? count : 0));
    });
    return static_cast<int>(found - field_names.begin());
  }

  void gather(int c, double* values) const {
    for (const Box& piece : transfer_.pieces(cells_)) {
      values = std::copy_n(transfer_.template gather<double>(simulation.state(), c, piece),
                           piece.size(), values);
    }
  }

  void scatter(int c, const double* values) {
    for (const Box& piece : transfer_.pieces(cells_)) {
      transfer_.scatter(simulation.state(), c, piece, Fastest::x,
                        [&](double* dense) { std::copy_n(values, piece.size(), dense); });
      values += piece.size();
    }
    simulation.state_changed();
  }

  const Communicator& ranks_;
  Box cells_;
  FieldTransfer<Real> transfer_;
};

}  // namespace kmiso::detail

using namespace kmiso;

struct kmiso_runtime {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<detail::Session> session;
};

struct kmiso_simulation {  // NOLINT(readability-identifier-naming)
  /// Kokkos must outlive the fields, in whichever order the caller destroys the handles.
  std::shared_ptr<detail::Session> session;
  std::unique_ptr<detail::Coupling<float>> in_float;
  std::unique_ptr<detail::Coupling<double>> in_double;
};

namespace {

thread_local std::string last_error;

template <class Work>
int status_of(const Work& work) noexcept {
  try {
    work();
    return KMISO_OK;
  } catch (const std::exception& error) {
    last_error = error.what();
    return dynamic_cast<const InputError*>(&error) != nullptr ? KMISO_BAD_INPUT : KMISO_FAILED;
  }
}

template <class Pointer>
Pointer require(Pointer pointer, const char* what) {
  if (pointer == nullptr) throw InputError(std::string(what) + " is null");
  return pointer;
}

template <class Work>
int with(const kmiso_simulation* simulation, const Work& work) {
  return status_of([&] {
    if (require(simulation, "the simulation")->in_float) return work(*simulation->in_float);
    work(*simulation->in_double);
  });
}

int create(kmiso_runtime* runtime, kmiso_simulation** simulation,
           const std::function<Input(MPI_Comm)>& read) {
  return status_of([&] {
    *require(simulation, "the place for the simulation") = nullptr;
    auto made = std::make_unique<kmiso_simulation>();
    made->session = require(runtime, "the runtime")->session;
    const Communicator& ranks = made->session->ranks;
    std::optional<Config> config;
    ranks.together([&] { config = configure_built_in(read(ranks.handle())); });
    if (config->get<std::string>("precision") == "float") {
      made->in_float = std::make_unique<detail::Coupling<float>>(*config, ranks);
    } else {
      made->in_double = std::make_unique<detail::Coupling<double>>(*config, ranks);
    }
    *simulation = made.release();
  });
}

}  // namespace

const char* kmiso_last_error() { return last_error.c_str(); }

int kmiso_runtime_create(MPI_Comm comm, kmiso_runtime** runtime) {
  return status_of([&] {
    *require(runtime, "the place for the runtime") = nullptr;
    if (comm == MPI_COMM_NULL) throw InputError("the communicator is null");
    *runtime = new kmiso_runtime{std::make_shared<detail::Session>(comm)};
  });
}

int kmiso_runtime_create_fortran(const MPI_Fint* comm, kmiso_runtime** runtime) {
  if (comm == nullptr) return kmiso_runtime_create(MPI_COMM_WORLD, runtime);
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) return kmiso_runtime_create(MPI_Comm_f2c(*comm), runtime);
  return status_of([] { throw InputError("call MPI_Init before you pass a communicator"); });
}

void kmiso_runtime_destroy(kmiso_runtime* runtime) { delete runtime; }

int kmiso_create(kmiso_runtime* runtime, const char* yaml, kmiso_simulation** simulation) {
  return create(runtime, simulation,
                [&](MPI_Comm) { return Input::parse(require(yaml, "the text")); });
}

int kmiso_create_from_file(kmiso_runtime* runtime, const char* path,
                           kmiso_simulation** simulation) {
  return create(runtime, simulation,
                [&](MPI_Comm comm) { return Input::load(require(path, "the path"), comm); });
}

void kmiso_destroy(kmiso_simulation* simulation) { delete simulation; }

int kmiso_step(kmiso_simulation* simulation) {
  return with(simulation, [](auto& run) { run.simulation.step(); });
}

int kmiso_advance_to(kmiso_simulation* simulation, double time) {
  return with(simulation, [&](auto& run) { run.simulation.advance_to(time); });
}

int kmiso_get_clock(const kmiso_simulation* simulation, double* time, int64_t* steps,
                    int* finished) {
  return with(simulation, [&](const auto& run) {
    if (time != nullptr) *time = run.simulation.clock().time();
    if (steps != nullptr) *steps = run.simulation.clock().steps();
    if (finished != nullptr) *finished = run.simulation.finished() ? 1 : 0;
  });
}

int kmiso_get_resumed(const kmiso_simulation* simulation, int* resumed) {
  return with(simulation, [&](const auto& run) {
    *require(resumed, "the result") = run.simulation.resumed() ? 1 : 0;
  });
}

int kmiso_get_block(const kmiso_simulation* simulation, int cells[3], int offset[3]) {
  return with(simulation, [&](const auto& run) {
    if (cells != nullptr) std::ranges::copy(run.simulation.block().cells(), cells);
    if (offset != nullptr) std::ranges::copy(run.simulation.block().offset(), offset);
  });
}

int kmiso_get_field(const kmiso_simulation* simulation, const char* name, double* values,
                    int64_t count) {
  return with(simulation, [&](const auto& run) { run.get(name, values, count); });
}

int kmiso_set_field(kmiso_simulation* simulation, const char* name, const double* values,
                    int64_t count) {
  return with(simulation, [&](auto& run) { run.set(name, values, count); });
}
