// Device data, a class that uses it and their driver, in three source files.
#include <cmath>
#include <iostream>

#include "cooling.hpp"

using namespace kmiso;

void cool_a_box() {
  const Config config = configure(Input::parse(R"(
grid.i_size: 64
domain.periodic.x: true
eos.gm: 1.4
time: {tend: 1, dt_output: 1}
io.enabled: false)"));
  Problem<double> problem;
  problem.set_initial_state(
      KOKKOS_LAMBDA(Position) { return State{.density = 1, .specific_energy = 1}; });
  problem.add_term(std::make_shared<Cooling>(make_table(2, 1)));
  Simulation<double> simulation(config, problem);
  simulation.run();
  std::cout << "energy " << simulation.totals().energy << ", exact " << std::exp(-0.5) << '\n';
}

int main() { return guarded_main(cool_a_box); }
