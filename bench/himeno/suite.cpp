#include "../harness.hpp"
#include "jacobi.hpp"

namespace kmiso::bench {
namespace {

void time_iterations(benchmark::State& state, const himeno::Size& size) {
  const ExecutionSpace space;
  const Communicator ranks(MPI_COMM_WORLD);
  const Grid grid = himeno::grid_of(size.points);
  const auto bytes = [](const Grid& cells) {
    return static_cast<double>(cells.cell_count()) * himeno::values_per_cell * sizeof(float);
  };
  require_memory(ranks, Placement(ranks, space), grid,
                 [&](const Grid& cells) { return MemoryNeed{1.1 * bytes(cells) / ranks.size()}; });
  himeno::Jacobi jacobi(space, ranks, grid);
  // The reference program reports the residual of its third iteration.
  for (int n = 0; n < 3; ++n) state.counters["residual"] = jacobi.iterate();
  const double seconds = time_work(state, [&] { jacobi.iterate(); });
  state.counters["flops"] =
      per_second(static_cast<double>(grid.cell_count()) * himeno::flops_per_cell);
  report_traffic(state, bytes(grid), seconds);
}

}  // namespace

void register_himeno() {
  for (const himeno::Size& size : himeno::sizes) {
    register_case(std::string("himeno/") + size.name,
                  [=](benchmark::State& state) { time_iterations(state, size); });
  }
}

}  // namespace kmiso::bench
