#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
Problem<Real> make(const Config& config) {
  const auto density = config.get<double>("uniform.density");
  const State state{.density = density,
                    .velocity = read_vector(config, "uniform.velocity"),
                    .magnetic = read_vector(config, "uniform.magnetic"),
                    .specific_energy = read_gas(config).specific_energy(
                        density, config.get<double>("uniform.pressure"))};
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position) { return state; });
  return problem;
}

}  // namespace

void add_uniform(Catalogue& catalogue) {
  const auto vector = [](const char* name, const char* help) {
    return Key::real(name, help).list(3, 3).by_default(Key::Words{"0", "0", "0"});
  };
  catalogue.push_back(
      {"uniform",
       "One state everywhere, for a host that sets the fields itself",
       {positive("uniform.density", "1", "Density"),
        positive("uniform.pressure", "1", "Gas pressure"), vector("uniform.velocity", "Velocity"),
        vector("uniform.magnetic", "Magnetic field, in Gaussian units")},
       make<float>,
       make<double>});
}

}  // namespace kmiso::problems
