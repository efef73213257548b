#pragma once

#include "kmiso/core/stencil.hpp"
#include "kmiso/schemes/state_access.hpp"

namespace kmiso::detail {

/// One Runge-Kutta stage with fourth-order central differences of the cell-centred fluxes of
/// `input`. `Ending` gets the start state and its advanced form, and stores what its scheme needs.
template <class Physics, int Dimensions, class Ending>
struct CentralStage {
  using Real = typename Physics::Real;
  template <class T>
  using Point = Slots<T>;
  static constexpr Stencil stencil = Stencil::centred;
  static constexpr int reach = 2;
  static constexpr int components = slot::count;
  static constexpr int first_axis = 0;
  static constexpr int last_axis = Dimensions - 1;

  Physics equations;
  StateAccess<Real> start;
  StateAccess<Real> input;
  ForcingAccess<Real> forcing;
  Vec3<Real> courant;  ///< The stage's duration over the cell width, along each storage axis.
  Ending ending;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t offset) const {
    input.prefetch(offset);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t offset) const {
    start.prefetch(offset);
    ending.output.prefetch_for_store(offset);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> point(std::int64_t offset) const {
    return equations.template flux<Axis>(input.template load<T>(offset));
  }

  KOKKOS_FORCEINLINE_FUNCTION static Real coefficient(int distance) {
    return distance == 1 ? Real(8.0 / 12) : Real(-1.0 / 12);
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& /*cell*/) const {
    return simd::all<T>(-courant[Axis]);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, Slots<T>& change) const {
    forcing.add(input, cell.offset, change);
    const Primitive<T> before = start.template load<T>(cell.offset);
    return ending(equations, cell.offset, before, equations.advance(before, change));
  }
};

}  // namespace kmiso::detail
