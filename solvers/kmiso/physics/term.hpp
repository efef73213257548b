#pragma once

#include "kmiso/core/geometry.hpp"
#include "kmiso/physics/forcing.hpp"

namespace kmiso {

/// A source of conserved quantities that works on whole fields, and so may use stencils.
template <class Real>
class Term {
 public:
  struct Task {
    const ExecutionSpace& space;
    const Geometry& geometry;
    const Field<Real>& state;  ///< With valid ghost cells.
    double time;
    const Field<Real>& rates;  ///< In the order of `rate_slot`.
    bool first;                ///< The first term sets the rates, and the others add to them.
  };

  virtual ~Term() = default;
  virtual RateCount changes() const = 0;
  virtual void evaluate(const Task& task) const = 0;
};

}  // namespace kmiso
