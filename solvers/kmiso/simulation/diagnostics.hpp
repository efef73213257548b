// Measurements of a whole state. All ranks call these together, and get the same result.
#pragma once

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso {

/// Volume integrals, summed in double.
struct Totals {
  double mass = 0;
  double energy = 0;  ///< Internal, kinetic, magnetic, and any of the cleaning scalar.
  double kinetic_energy = 0;
  double magnetic_energy = 0;
};

template <class Real>
Totals integrate(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
                 const Field<Real>& state, bool cleaning_has_energy);

}  // namespace kmiso
