#include "kmiso/problems/built_in.hpp"

namespace kmiso {

Catalogue built_in_problems() {
  using namespace problems;
  Catalogue catalogue;
  for (const auto add :
       {add_shock_tubes, add_kelvin_helmholtz, add_rayleigh_taylor, add_orszag_tang,
        add_alfven_wave, add_blast, add_linear_wave, add_smooth_vortices, add_shock_interactions,
        add_rotor, add_field_loop, add_atmosphere, add_uniform, add_from_file}) {
    add(catalogue);
  }
  return catalogue;
}

}  // namespace kmiso
