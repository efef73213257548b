#pragma once

namespace kmiso {

/// What the safeguards have done since the start.
struct Repairs {
  double cells = 0;         ///< Cell-steps that took first-order fluxes.
  double retries = 0;       ///< Halvings of a step.
  double floor_energy = 0;  ///< The volume integral of the energy that the floor added.
};

}  // namespace kmiso
