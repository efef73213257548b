#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
Problem<Real> make(const Config& config) {
  const IdealGas<double> gas = read_gas(config);
  const auto upper = config.get<double>("kelvin_helmholtz.ro_upper");
  const auto lower = config.get<double>("kelvin_helmholtz.ro_lower");
  const auto pressure = config.get<double>("kelvin_helmholtz.pr");
  const auto amplitude = config.get<double>("kelvin_helmholtz.v_amp");
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at, Noise noise) {
    const double density = at.y > 0 ? upper : lower;
    const double flow = at.y > 0 ? 0.5 : -0.5;
    return State{.density = density,
                 .velocity = {flow + amplitude * noise.uniform(0), amplitude * noise.uniform(1), 0},
                 .specific_energy = gas.specific_energy(density, pressure)};
  });
  return problem;
}

}  // namespace

void add_kelvin_helmholtz(Catalogue& catalogue) {
  catalogue.push_back({"hd2d_kelvin_helmholtz",
                       "A sharp shear layer at y = 0, with velocities of ±0.5 and noise",
                       {positive("kelvin_helmholtz.ro_upper", "1", "Density above y = 0"),
                        positive("kelvin_helmholtz.ro_lower", "2", "Density below it"),
                        positive("kelvin_helmholtz.pr", "2.5", "Pressure"),
                        any_number("kelvin_helmholtz.v_amp", "1e-3", "Amplitude of the noise")},
                       make<float>,
                       make<double>});
}

}  // namespace kmiso::problems
