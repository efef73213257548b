// Whole steps: all stages, ghost cells and the time-step reduction.
#include "harness.hpp"

namespace kmiso::bench {

void register_steps() {
  for (const std::string scheme : schemes) {
    register_cases("step/" + scheme, 2, 0,
                   [=](benchmark::State& state, auto real, const Cells& cells) {
                     auto simulation = smooth_flow<decltype(real)>(scheme, cells);
                     time_work(state, [&] { simulation.step(); });
                     state.counters["cell_steps"] = per_second(cell_count(cells));
                     state.counters["bytes_per_cell"] =
                         simulation.memory_need().fields /
                         static_cast<double>(simulation.state().layout().interior().size());
                   });
  }
}

}  // namespace kmiso::bench
