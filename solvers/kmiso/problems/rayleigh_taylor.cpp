#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
Problem<Real> make(const Config& config) {
  const IdealGas<double> gas = read_gas(config);
  const auto upper = config.get<double>("rayleigh_taylor.ro_upper");
  const auto lower = config.get<double>("rayleigh_taylor.ro_lower");
  const auto pressure = config.get<double>("rayleigh_taylor.pr0");
  const auto gravity = config.get<double>("rayleigh_taylor.g_grav");
  const auto amplitude = config.get<double>("rayleigh_taylor.v_amp");
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at, Noise noise) {
    const double density = at.y > 0 ? upper : lower;
    return State{
        .density = density,
        .velocity = {amplitude * noise.uniform(0), amplitude * noise.uniform(1), 0},
        .specific_energy = gas.specific_energy(density, pressure - gravity * density * at.y)};
  });
  problem.set_gravity({0, -gravity, 0});
  problem.set_boundary(Face::y_lower, BoundaryKind::conducting);
  problem.set_boundary(Face::y_upper, BoundaryKind::conducting);
  return problem;
}

}  // namespace

void add_rayleigh_taylor(Catalogue& catalogue) {
  catalogue.push_back({"hd2d_rayleigh_taylor",
                       "Heavy gas on light gas, under gravity along -y, between rigid walls",
                       {positive("rayleigh_taylor.ro_upper", "2", "Density above y = 0"),
                        positive("rayleigh_taylor.ro_lower", "1", "Density below it"),
                        positive("rayleigh_taylor.pr0", "2.5", "Pressure at y = 0"),
                        any_number("rayleigh_taylor.g_grav", "0.1", "Gravity"),
                        any_number("rayleigh_taylor.v_amp", "1e-3", "Amplitude of the noise")},
                       make<float>,
                       make<double>});
}

}  // namespace kmiso::problems
