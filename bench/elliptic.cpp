// Solves of Poisson's equation to 1e-8, from zero and for a source of noise.
#include "block.hpp"

namespace kmiso::bench {
namespace {

struct NoisySource {
  Geometry geometry;

  KOKKOS_FUNCTION double operator()(int i, int j, int k) const {
    return Noise(0, geometry.global_index(i, j, k)).uniform(0);
  }
};

void time_solve(benchmark::State& state, const Cells& cells, double ratio) {
  const PeriodicBlock<double> site(cells, ratio);
  require_memory(site.ranks, Placement(site.ranks, site.space), site.grid, [&](const Grid& grid) {
    return MemoryNeed{EllipticSolver::bytes({grid, site.block.ranks(), 0, 2})};
  });
  EllipticSolver solver({site.space, site.ranks, site.block}, {});
  solver.set_source(NoisySource{Geometry(site.block)});
  const auto solve = [&] {
    solver.clear_solution();
    state.counters["steps"] = solver.solve().iterations;
  };
  time_with_traffic(state, solve);
}

}  // namespace

void register_elliptic() {
  for (const Cells& cells : {Cells{32, 32, 32},
                             {64, 64, 64},
                             {128, 128, 128},
                             {256, 256, 256},
                             {250, 130, 70},
                             {2048, 2048, 1}}) {
    register_case(fmt::format("elliptic/{}x{}x{}", cells[0], cells[1], cells[2]),
                  [=](benchmark::State& state) { time_solve(state, cells, 1); });
    register_case(fmt::format("elliptic/stretched/{}x{}x{}", cells[0], cells[1], cells[2]),
                  [=](benchmark::State& state) { time_solve(state, cells, 3); });
  }
}

}  // namespace kmiso::bench
