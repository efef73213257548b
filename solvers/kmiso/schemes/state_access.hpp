// How stencil kernels reach the state. Vector components come in the order of the
// storage axes, so component d is the one along stencil axis d on any grid.
#pragma once

#include <cstdint>

#include "kmiso/physics/state.hpp"

namespace kmiso::detail {

/// The field component that holds a slot of the kernel.
inline int stored_component(const Layout& layout, int kernel_slot) {
  for (const int vector : {slot::velocity, slot::magnetic}) {
    if (kernel_slot >= vector && kernel_slot < vector + 3) {
      return vector + layout.axis_of(kernel_slot - vector);
    }
  }
  return kernel_slot;
}

template <class Real>
class StateAccess : protected FieldGuard {
 public:
  StateAccess() = default;
  explicit StateAccess(const Field<Real>& state) : FieldGuard(state.guard()) {
    for (int c = 0; c < slot::count; ++c) {
      origins_[c] = state.origin(stored_component(state.layout(), c));
    }
    component_stride_ = state.layout().component_stride();
  }

  /// With `Once`, the kernel will not want the cell again.
  template <class T, bool Once = false>
  KOKKOS_FORCEINLINE_FUNCTION Primitive<T> load(std::int64_t offset) const {
    offset = within(offset, simd::width<T>);
    Slots<T> values;
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) {
      values[c] =
          Once ? simd::load_once<T>(origins_[c] + offset) : simd::load<T>(origins_[c] + offset);
    }
    return to_primitive(values);
  }

  /// The cell with what the gas needs for its pressure and sound speed.
  template <class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION typename Physics::Gas::template Cell<T> load_with_gas(
      std::int64_t offset) const {
    if constexpr (Physics::Gas::is_stored) {
      const Real* const pressure =
          origins_[0] + slot::pressure * component_stride_ + within(offset, simd::width<T>);
      return {load<T>(offset),
              {simd::load<T>(pressure), simd::load<T>(pressure + component_stride_)}};
    } else {
      return load<T>(offset);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t offset) const {
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) simd::prefetch(origins_[c] + offset);
  }

  /// Also the first so many components of a stored gas.
  template <class Physics>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_with_gas(std::int64_t offset, int count) const {
    prefetch(offset);
    for (int c = 0; c < count && Physics::Gas::is_stored; ++c) {
      simd::prefetch(origins_[0] + (slot::pressure + c) * component_stride_ + offset);
    }
  }

 protected:
  Real* origins_[slot::count] = {};
  std::int64_t component_stride_ = 0;
};

}  // namespace kmiso::detail
