// Whole steps with a user's plug-in, to set beside the plain ones.
#include "harness.hpp"

namespace kmiso::bench {
namespace {

template <class Real>
struct Heater {
  KOKKOS_FUNCTION Heating<Real> operator()(Primitive<Real> cell, Vec3<Real> at,
                                           Real /*time*/) const {
    return {Real(0.01) * cell.density * math::exp(-dot(at, at))};
  }
};

template <class Real>
struct CovolumeGas {
  KOKKOS_FUNCTION Thermo<Real> operator()(Real density, Real specific_energy) const {
    const Real packed = density / (1 - Real(0.01) * density);
    const Real pressure = Real(0.4) * packed * specific_energy;
    return {pressure, math::sqrt(Real(1.4) * pressure * packed) / density};
  }
};

template <class Real>
void time_steps_with(benchmark::State& state, const Cells& cells, const std::string& term) {
  const Config config = smooth_flow_config("central", cells);
  Problem<Real> problem = make_built_in<Real>(config);
  if (term == "heating") problem.add_source(term, Heater<Real>{});
  if (term == "gas_law") problem.set_eos(CovolumeGas<Real>{});
  Simulation<Real> simulation(config, problem);
  time_work(state, [&] { simulation.step(); });
  state.counters["cell_steps"] = per_second(cell_count(cells));
}

}  // namespace

void register_terms() {
  for (const std::string term : {"none", "heating", "gas_law"}) {
    register_cases("term/" + term, 2, 0,
                   [=](benchmark::State& state, auto real, const Cells& cells) {
                     time_steps_with<decltype(real)>(state, cells, term);
                   });
  }
}

}  // namespace kmiso::bench
