// A magnetised column that is shaken at its foot and heated, with the whole kmiso command line.
#include <kmiso/kmiso.hpp>

using namespace kmiso;

template <class Real>
Problem<Real> make_column(const Config& config) {
  const auto shake = config.get<Real>("column.shake");
  const auto heating = config.get<Real>("column.heating");

  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position) {
    return State{.density = 1, .magnetic = {0, 0, sqrt_four_pi}, .specific_energy = 1};
  });
  problem.set_boundary(
      Face::z_lower, KOKKOS_LAMBDA(Primitive<Real> image, Vec3<Real> at, Real time) {
        // An Alfvén wave that comes from below.
        image.velocity.x = shake * math::sin(2 * (time - at.z));
        image.magnetic.x = -Real(sqrt_four_pi) * image.velocity.x;
        return image;
      });
  problem.add_source(
      "heating", KOKKOS_LAMBDA(Primitive<Real> cell, Vec3<Real> at, Real) {
        return Heating<Real>{.heat = heating * cell.density * math::exp(-at.z)};
      });
  problem.add_history(
      "wave_energy", Summary::integral, KOKKOS_LAMBDA(State cell, Position) {
        return cell.density * cell.velocity.x * cell.velocity.x;
      });
  return problem;
}

int main(int argc, char** argv) {
  const Schema keys = {Key::real("column.shake", "The foot's speed").by_default("0.1"),
                       Key::real("column.heating", "Power per mass at z = 0").by_default("0.01")};
  return run_program(
      argc, argv, {{"column", "A shaken column", keys, make_column<float>, make_column<double>}});
}
