// A host that owns MPI, Kokkos and a fluid of dust, which it couples to kmiso's gas after each
// step.
#include <cmath>
#include <iostream>
#include <kmiso/kmiso.hpp>

using namespace kmiso;

using Dust = Kokkos::View<double***, MemorySpace>;

/// Gas and dust of equal density drag each other, so their difference in speed decays.
void drag(const ExecutionSpace& space, const Simulation<double>& gas, const Dust& dust, double dt) {
  const auto velocity = gas.state().view(slot::velocity);
  const double share = (1 - std::exp(-2 * dt)) / 2;
  for_each(
      "drag", space, gas.state().layout().interior(), KOKKOS_LAMBDA(int i, int j, int k) {
        const double change = share * (dust(i, j, k) - velocity(i, j, k));
        velocity(i, j, k) += change;
        dust(i, j, k) -= change;
      });
}

double gas_momentum_after_one_time_unit(MPI_Comm comm, const ExecutionSpace& space) {
  Input input;
  input.set("problem.name", "uniform").set("eos.gm", 1.4).set("io.enabled", false);
  input.set("grid.i_size", 64).set("domain.periodic.x", true);
  input.set("time.tend", 1).set("time.dt_output", 1);
  const Config config = configure_built_in(input);
  Simulation<double> gas(config, make_built_in<double>(config), comm, space);

  const auto [nx, ny, nz] = gas.block().cells();
  const Dust dust("dust velocity", nx, ny, nz);
  Kokkos::deep_copy(space, dust, 1);
  while (!gas.finished()) {
    gas.step();
    drag(space, gas, dust, gas.clock().last_dt());
    gas.state_changed();
  }
  return gas.totals().momentum.x;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    const double momentum = gas_momentum_after_one_time_unit(MPI_COMM_WORLD, ExecutionSpace());
    if (rank == 0)
      std::cout << "momentum " << momentum << ", exact " << (1 - std::exp(-2)) / 2 << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
