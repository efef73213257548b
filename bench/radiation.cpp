// Passes of the transfer, and whole steps of the photosphere.
#include "block.hpp"

namespace kmiso::bench {
namespace {

/// From thick cells at the bottom to thin ones at the top.
template <class Real>
struct Atmosphere {
  KOKKOS_FUNCTION Medium<Real> operator()(Position at) const {
    const double ripple = 1 + 0.3 * math::sin(2 * pi * at.x) * math::cos(2 * pi * at.y);
    return {static_cast<Real>(1e4 * ripple * math::exp(-14 * at.z)),
            static_cast<Real>(ripple + 4 * (1 - at.z))};
  }
};

/// With the moments, the exchange and the test for convergence.
template <class Real>
void time_pass(benchmark::State& state, const Cells& cells, int rays, double ratio = 1) {
  const PeriodicBlock<Real> site(cells, ratio);
  const TransferSettings settings{standard_rays(rays), 1};
  require_memory(site.ranks, Placement(site.ranks, site.space), site.grid, [&](const Grid& grid) {
    return MemoryNeed{Transfer<Real>::bytes({grid, site.block.ranks(), 0, 2}, settings)};
  });
  Transfer<Real> transfer({site.space, site.ranks, site.block}, settings);
  transfer.set_medium(Atmosphere<Real>{});
  transfer.solve();
  time_with_traffic(state, [&] { transfer.refine(); });
  state.counters["cell_rays"] = per_second(rays * cell_count(cells));
  state.counters["words_per_cell"] = Transfer<Real>::bytes(site.block, settings) *
                                     site.ranks.size() / sizeof(Real) / cell_count(cells);
}

template <class Real>
void time_photosphere(benchmark::State& state, const Cells& cells) {
  const Config config = configure_built_in(Input::parse(
      fmt::format("problem.name: rhd3d_photosphere\nphotosphere.v_amp: 1e5\nio.enabled: false\n"
                  "grid: {{i_size: {}, j_size: {}, k_size: {}, x_max: 6e8, y_max: 6e8, z_min: "
                  "-2.5e8, z_max: 5e7}}\n"
                  "domain.periodic: {{x: on, y: on, z: off}}\ntime: {{tend: 1e9, dt_output: 1e9}}",
                  cells[0], cells[1], cells[2])));
  Simulation<Real> simulation(config, make_built_in<Real>(config));
  time_with_traffic(state, [&] { simulation.step(); });
  state.counters["cell_steps"] = per_second(cell_count(cells));
}

}  // namespace

void register_radiation() {
  for (const int rays : {8, 24, 48}) {
    register_cases(fmt::format("transfer/{}", rays), 2, 0,
                   [=](benchmark::State& state, auto real, const Cells& cells) {
                     time_pass<decltype(real)>(state, cells, rays);
                   });
  }
  register_cases("transfer/stretched", 2, 0,
                 [](benchmark::State& state, auto real, const Cells& cells) {
                   time_pass<decltype(real)>(state, cells, 24, 3);
                 });
  register_cases("photosphere", 3, 0, [](benchmark::State& state, auto real, const Cells& cells) {
    time_photosphere<decltype(real)>(state, cells);
  });
}

}  // namespace kmiso::bench
