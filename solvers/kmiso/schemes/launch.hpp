// Helpers for the host side of schemes.
#pragma once

#include <cmath>
#include <type_traits>

#include "kmiso/core/loops.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/physics/scheme.hpp"
#include "kmiso/schemes/state_access.hpp"

namespace kmiso::detail {

/// The cleaning speed, as a share of the signal speed.
inline constexpr double cleaning_share = 0.8;

/// What is left of the cleaning scalar after a duration: it decays over two stable steps.
inline double cleaning_damping(const StepPlan& plan, double duration) {
  return std::exp(-duration / (2 * plan.stable_dt));
}

/// Calls `use` with 0, 1 or 2 as a compile-time constant.
template <class Use>
void with_axis(int axis, const Use& use) {
  if (axis == 0) use(std::integral_constant<int, 0>{});
  if (axis == 1) use(std::integral_constant<int, 1>{});
  if (axis == 2) use(std::integral_constant<int, 2>{});
}

/// A duration over the cell width, along each storage axis.
template <class Real>
Vec3<Real> courant_factors(const SchemeContext<Real>& context, double duration) {
  Vec3<Real> factors;
  for (int axis = 0; axis < 3; ++axis) {
    factors[axis] =
        static_cast<Real>(duration / context.grid[context.layout.axis_of(axis)].spacing());
  }
  return factors;
}

/// The largest speed(equations, cell), or infinity if some cell is not physical.
template <class Physics, class Speed, class Real = typename Physics::Real>
Real largest_speed(const ExecutionSpace& space, const Field<Real>& state, const Physics& equations,
                   const Speed& speed) {
  const StateAccess<Real> cells(state);
  const FieldSpan<const Real> span = state.const_span();
  return reduce<Kokkos::Max<Real>>(
      "kmiso::signal_speed", space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, Real& largest) {
        const Primitive<Real> q = cells.template load<Real>(span.offset(0, i, j, k));
        largest = simd::max(speed_if_physical(q, speed(equations, q)), largest);
      });
}

}  // namespace kmiso::detail
