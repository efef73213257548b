// Whole steps with a term or a gas law, to set beside the plain ones.
#include <sstream>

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

/// As large as MISO's solar table. The flow's pressure and sound speed are those of the plain run.
GasTable ideal_table() {
  const TableGrid grid{{-10, 10, 256}, {-4, 4, 256}};
  const auto power = [&](double factor, double of_density, double of_energy) {
    return grid.fill([=](std::size_t, double density, double energy) {
      return factor * std::exp(of_density * density + of_energy * energy);
    });
  };
  return {"the table",    grid, power(0.4, 1, 1), power(std::sqrt(0.56), 0, 0.5), power(1, 0, 1),
          power(1, 0, 0), {}};
}

/// Its density and energy vary, so that neighbours lie in different cells of a table.
struct Stirred {
  KOKKOS_FUNCTION State operator()(Position at) const {
    const auto [x, y, z] = 2 * pi * at;
    return {.density = math::exp(math::sin(x + y) + 0.5 * math::cos(z)),
            .velocity = {0.3 * math::sin(y), 0.3 * math::sin(z + 1), 0.3 * math::cos(x)},
            .magnetic = {1 + math::sin(z), math::cos(x), math::sin(y)},
            .specific_energy = math::exp(1 - math::sin(x + y) + 0.2 * math::sin(z))};
  }
};

struct Straight {
  KOKKOS_FUNCTION Vec3<double> operator()(Position /*at*/) const { return {1, 1, 1}; }
};

/// The terms that need only keys.
const std::map<std::string, std::string> keys_of_terms = {
    {"none", ""},
    {"resistivity", "mhd.resistivity.eta=1e-5"},
    {"self_gravity", "gravity.four_pi_g=1"},
    {"conduction", "conduction.diffusivity=0.1"},
    {"projection", "projection.steps=1"},
    {"stretched",
     "grid.stretch.x.law=sine grid.stretch.x.ratio=3 grid.stretch.y.law=sine "
     "grid.stretch.y.ratio=2"},
    {"boris", "mhd.boris.light_speed=1"},
    {"viscosity", "mhd.viscosity.nu=1e-5"},
    {"ambipolar_and_hall", "mhd.ambipolar.alpha=1e-5 mhd.hall.length=1e-5"},
    {"aligned_conduction", "eos.gas_constant=1 conduction.parallel.kappa=1e-4"},
    {"cooling", "eos.gas_constant=1e-6 cooling.table=rtv cooling.particle_mass=1e-10"},
    {"scalar", "scalars.names=initial_x"},
    {"isothermal", "eos.sound_speed=1"},
    {"driving", "driving.power=0.1 driving.correlation_time=1"}};

template <class Real>
void time_steps_with(benchmark::State& state, const Cells& cells, const std::string& term) {
  Input input = smooth_flow_input("central", cells);
  std::istringstream words(keys_of_terms.contains(term) ? keys_of_terms.at(term) : "");
  for (std::string word; words >> word;) input.set(word);
  if (term == "hydrostatic") input.set("domain.periodic.z", false);
  const Config config = configure_built_in(input);
  Problem<Real> problem = make_built_in<Real>(config);
  problem.set_initial_state(Stirred{});
  if (term == "heating") problem.add_source(term, Heater<Real>{});
  if (term == "gas_law") problem.set_eos(CovolumeGas<Real>{});
  if (term == "table") problem.set_eos(ideal_table());
  if (term == "background") problem.set_background_field(Straight{});
  if (term == "hydrostatic") {
    problem.set_gravity({0, 0, -1});
    problem.set_hydrostatic_background([](double z) {
      return Layer{.density = std::exp(-z), .specific_energy = 2.5, .gravity = 1};
    });
  }
  Simulation<Real> simulation(config, problem);
  time_with_traffic(state, [&] { simulation.step(); });
  state.counters["cell_steps"] = per_second(cell_count(cells));
}

}  // namespace

void register_terms() {
  Key::Words terms = {"heating", "gas_law", "table", "background", "hydrostatic"};
  for (const auto& [term, keys] : keys_of_terms) terms.push_back(term);
  for (const std::string& term : terms) {
    register_cases("term/" + term, term == "hydrostatic" ? 3 : 2, 0,
                   [=](benchmark::State& state, auto real, const Cells& cells) {
                     time_steps_with<decltype(real)>(state, cells, term);
                   });
  }
}

}  // namespace kmiso::bench
