// The first rotor of Tóth (2000, JCP 161, 605).
#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
Problem<Real> make(const Config& config) {
  const IdealGas<double> gas = read_gas(config);
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    const double radius = math::sqrt(at.x * at.x + at.y * at.y);
    const double inside = simd::min(simd::max((0.115 - radius) / 0.015, 0.0), 1.0);
    const double spin = 2 * inside / simd::max(radius, 0.1);
    const double density = 1 + 9 * inside;
    return State{.density = density,
                 .velocity = {-spin * at.y, spin * at.x, 0},
                 .magnetic = {5, 0, 0},
                 .specific_energy = gas.specific_energy(density, 1)};
  });
  return problem;
}

}  // namespace

void add_rotor(Catalogue& catalogue) {
  catalogue.push_back({"mhd2d_rotor",
                       "A dense disc spins about the origin, in a field along x",
                       {},
                       make<float>,
                       make<double>});
}

}  // namespace kmiso::problems
