// Shocks that meet other waves, along x.
#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

/// Shu & Osher (1989, JCP 83, 32).
template <class Real>
Problem<Real> make_shu_osher(const Config& config) {
  const IdealGas<double> gas = read_gas(config);
  const GridAxis along = read_grid(config)[0];
  const double shock = along.lower + along.length() / 10;
  const auto wave_number = config.get<double>("shu_osher.wave_number");
  const State behind{.density = 3.857143,
                     .velocity = {2.629369, 0, 0},
                     .specific_energy = gas.specific_energy(3.857143, 10.33333)};
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    const double density = 1 + 0.2 * math::sin(wave_number * at.x);
    return at.x < shock
               ? behind
               : State{.density = density, .specific_energy = gas.specific_energy(density, 1)};
  });
  return problem;
}

/// Woodward & Colella (1984).
template <class Real>
Problem<Real> make_blasts(const Config& config) {
  const IdealGas<double> gas = read_gas(config);
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    const double pressure = at.x < 0.1 ? 1000 : at.x > 0.9 ? 100 : 0.01;
    return State{.density = 1, .specific_energy = gas.specific_energy(1, pressure)};
  });
  problem.set_boundary(Face::x_lower, BoundaryKind::conducting);
  problem.set_boundary(Face::x_upper, BoundaryKind::conducting);
  return problem;
}

}  // namespace

void add_shock_interactions(Catalogue& catalogue) {
  catalogue.push_back(
      {"hd1d_shu_osher",
       "A Mach 3 shock, a tenth of the way along x, runs into a density wave",
       {any_number("shu_osher.wave_number", "15.707963267948966", "Of the density wave")},
       make_shu_osher<float>,
       make_shu_osher<double>});
  catalogue.push_back({"hd1d_interacting_blasts",
                       "Two blast waves between walls at x = 0 and 1",
                       {},
                       make_blasts<float>,
                       make_blasts<double>});
}

}  // namespace kmiso::problems
