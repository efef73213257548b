#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
Problem<Real> make(const Config& config) {
  const Grid grid = read_grid(config);
  Position centre;
  for (int axis = 0; axis < 3; ++axis) centre[axis] = (grid[axis].lower + grid[axis].upper) / 2;
  const auto radius = config.get<double>("blast.radius");
  const IdealGas<double> gas = read_gas(config);
  const State outside{
      .density = 1,
      .velocity = read_vector(config, "blast.velocity"),
      .magnetic = sqrt_four_pi * read_vector(config, "blast.field"),
      .specific_energy = gas.specific_energy(1, config.get<double>("blast.pressure"))};
  State inside = outside;
  inside.density = config.get<double>("blast.inner_density");
  inside.specific_energy =
      gas.specific_energy(inside.density, config.get<double>("blast.inner_pressure"));
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    return dot(at - centre, at - centre) < radius * radius ? inside : outside;
  });
  return problem;
}

}  // namespace

void add_blast(Catalogue& catalogue) {
  const Key::Words zero = {"0", "0", "0"};
  catalogue.push_back(
      {"mhd3d_blast",
       "A hot or dense ball in the middle of gas of density 1, in a uniform field",
       {positive("blast.radius", "0.1", "Radius of the ball"),
        positive("blast.inner_density", "1", "Density inside it"),
        positive("blast.inner_pressure", "10", "Pressure inside it"),
        positive("blast.pressure", "0.1", "Pressure outside it"),
        Key::real("blast.field", "The magnetic field, in units of √(4π)")
            .list(3, 3)
            .by_default(zero),
        Key::real("blast.velocity", "The velocity of all the gas").list(3, 3).by_default(zero)},
       make<float>,
       make<double>});
}

}  // namespace kmiso::problems
