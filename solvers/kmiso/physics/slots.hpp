#pragma once

#include <array>

namespace kmiso {

/// The components of the state field, and the conserved quantities that belong to them.
namespace slot {
inline constexpr int density = 0;
inline constexpr int velocity = 1;  ///< Three components; conserved as momentum.
inline constexpr int magnetic = 4;  ///< Three components.
inline constexpr int energy = 7;    ///< Internal and per mass; conserved as total energy.
inline constexpr int cleaning = 8;
inline constexpr int count = 9;
// Unless the gas is ideal, a state's storage also has these, wherever its ghost cells are valid.
inline constexpr int pressure = 9;
inline constexpr int sound_speed = 10;
inline constexpr int count_with_gas = 11;
}  // namespace slot

inline constexpr std::array<const char*, slot::count> field_names = {
    "density",    "velocity_x", "velocity_y",      "velocity_z", "magnetic_x",
    "magnetic_y", "magnetic_z", "specific_energy", "cleaning"};

inline const char* component_name(int component) {
  if (component < slot::count) return field_names[component];
  return component == slot::pressure ? "pressure" : "sound_speed";
}

}  // namespace kmiso
