// Measurements of a whole state. All ranks call these together, and get the same result.
#pragma once

#include "kmiso/core/site.hpp"
#include "kmiso/physics/equations.hpp"

namespace kmiso {

/// Volume integrals, summed in double.
struct Totals {
  double mass = 0;
  double energy = 0;  ///< Internal, kinetic, magnetic, and any of the cleaning scalar.
  double kinetic_energy = 0;
  double magnetic_energy = 0;
  Vec3<double> momentum;
};

struct Extremes {
  /// The largest |∇·B| by second-order differences, times the finest spacing, over the largest |B|.
  double divergence = 0;
  double least_density = 0;
  double least_pressure = 0;
};

template <class Real>
Totals integrate(const Site& site, const Field<Real>& state, Cleaning cleaning);

/// The state's ghost cells must be valid. `gas` serves only if it has no pressure of its own.
template <class Real>
Extremes find_extremes(const Site& site, const Field<Real>& state, const IdealGas<double>& gas);

}  // namespace kmiso
