// Whole steps: all stages, ghost cells and the time-step reduction.
#include "harness.hpp"
#include "kmiso/core/host.hpp"
#include "kmiso/core/placement.hpp"

namespace kmiso::bench {
namespace {

constexpr std::array<Cells, 17> grids = {{{65536, 1, 1},
                                          {64, 64, 1},
                                          {128, 128, 1},
                                          {2048, 2048, 1},
                                          {1500, 1, 300},
                                          {1500, 1, 7000},
                                          {32, 32, 32},
                                          {64, 64, 64},
                                          {100, 100, 100},
                                          {128, 128, 128},
                                          {256, 256, 256},
                                          {552, 552, 552},
                                          {250, 130, 70},
                                          {250, 130, 350},
                                          {1000, 1000, 12},
                                          {16, 16, 1024},
                                          {16, 16, 40960}}};
constexpr std::array<Cells, 3> blocks = {{{32, 32, 32}, {128, 128, 128}, {256, 256, 256}}};

template <class Real>
double bytes_per_cell(const Simulation<Real>& simulation) {
  return simulation.memory_need().fields /
         static_cast<double>(simulation.state().layout().interior().size());
}

template <class Real>
void time_steps(benchmark::State& state, const std::string& scheme, const Cells& cells) {
  auto simulation = smooth_flow<Real>(scheme, cells);
  time_with_traffic(state, [&] { simulation.step(); });
  state.counters["cell_steps"] = per_second(cell_count(cells));
  state.counters["bytes_per_cell"] = bytes_per_cell(simulation);
}

/// A cube that takes nearly all the free memory. It has fewer ghost cells a cell than the sample.
template <class Real>
void time_largest(benchmark::State& state) {
  const Communicator ranks(MPI_COMM_WORLD);
  const double sample = ranks.max(bytes_per_cell(smooth_flow<Real>("central", {160, 160, 160})));
  const Placement placement(ranks, ExecutionSpace());
  const double room =
      (on_device ? free_device_bytes() : host::free_bytes()) / placement.ranks_on_device;
  const auto size = static_cast<int>(std::cbrt(0.9 * -ranks.max(-room) * ranks.size() / sample));
  state.SetLabel(fmt::format("{0}x{0}x{0}", size));
  time_steps<Real>(state, "central", {size, size, size});
}

/// A block for each rank, and for each thread of a CPU.
Cells weakly_scaled(const Cells& block) {
  std::array<int, 3> counts{};
  MPI_Dims_create(
      Communicator(MPI_COMM_WORLD).size() * (on_device ? 1 : ExecutionSpace().concurrency()), 3,
      counts.data());
  return {block[0] * counts[2], block[1] * counts[1], block[2] * counts[0]};
}

}  // namespace

void register_steps() {
  for (const std::string scheme : schemes) {
    const auto body = [=](benchmark::State& state, auto real, const Cells& cells) {
      time_steps<decltype(real)>(state, scheme, cells);
    };
    register_cases("step/" + scheme, 1, 0, body, grids);
  }
  register_case("step/central/double/largest", &time_largest<double>);
  register_case("step/central/float/largest", &time_largest<float>);
  const auto weak = [](benchmark::State& state, auto real, const Cells& block) {
    time_steps<decltype(real)>(state, "central", weakly_scaled(block));
  };
  register_cases("weak/central", 3, 0, weak, blocks);
}

}  // namespace kmiso::bench
