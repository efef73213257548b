// Measurements of a whole state. All ranks call these together, and get the same result.
#pragma once

#include <string>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso {

/// Volume integrals, summed in double.
struct Totals {
  double mass = 0;
  double energy = 0;
  double kinetic_energy = 0;
  double magnetic_energy = 0;
};

template <class Real>
Totals integrate(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
                 const Field<Real>& state);

/// Names field, value and place for the first cell that is not finite or whose density or energy
/// is not positive, as in "density is -0.1 in cell (3, 0, 0) at (0.35, 0.5, 0.5)".
template <class Real>
std::string describe_bad_cell(const ExecutionSpace& space, const Communicator& ranks,
                              const Decomposition& block, const Field<Real>& state);

}  // namespace kmiso
