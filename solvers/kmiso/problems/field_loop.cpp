// The advected field loop of Gardiner & Stone (2005, JCP 205, 509).
#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

KOKKOS_INLINE_FUNCTION double vector_potential(double x, double y) {
  return 1e-3 * sqrt_four_pi * simd::max(0.3 - math::sqrt(x * x + y * y), 0.0);
}

/// The fourth-order difference of the potential over one step.
KOKKOS_INLINE_FUNCTION double slope(const Position& at, double dx, double dy) {
  const auto across = [&](int cells) {
    return vector_potential(at.x + cells * dx, at.y + cells * dy) -
           vector_potential(at.x - cells * dx, at.y - cells * dy);
  };
  return (8 * across(1) - across(2)) / 12;
}

template <class Real>
Problem<Real> make(const Config& config) {
  const Grid grid = read_grid(config);
  const double dx = grid[0].spacing();
  const double dy = grid[1].spacing();
  const double energy = read_gas(config).specific_energy(1, 1);
  const auto rise = config.get<double>("field_loop.velocity_z");
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    return State{.density = 1,
                 .velocity = {2, 1, rise},
                 .magnetic = {slope(at, 0, dy) / dy, -slope(at, dx, 0) / dx, 0},
                 .specific_energy = energy};
  });
  return problem;
}

}  // namespace

void add_field_loop(Catalogue& catalogue) {
  catalogue.push_back(
      {"mhd2d_field_loop",
       "A weak field loop about the origin, carried with (2, 1)",
       {any_number("field_loop.velocity_z", "0", "With this, ∇·B makes a field along z")},
       make<float>,
       make<double>});
}

}  // namespace kmiso::problems
