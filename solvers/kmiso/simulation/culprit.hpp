#pragma once

#include <string>

#include "kmiso/core/site.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso::detail {

/// Names the cell that ends a run. All ranks ask together, and get the same text.
template <class Real>
struct Culprit {
  const Site& site;
  const Field<Real>& state;

  /// The first value that is not finite, or density or energy that is not positive, as in
  /// "density is -0.1 in cell (3, 0, 0) at (0.35, 0.5, 0.5)".
  std::string bad_value() const;
  /// The cell with the most energy per mass, which has the fastest signals.
  std::string fastest_cell() const;
};

extern template struct Culprit<float>;
extern template struct Culprit<double>;

}  // namespace kmiso::detail
