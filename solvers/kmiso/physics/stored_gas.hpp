// Any equation of state, for schemes that were compiled without knowing it. A kernel of the law's
// own fills two more components of each state, and the schemes read those.
#pragma once

#include <functional>

#include "kmiso/core/loops.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso {

/// What an equation of state gives for a density and a specific energy.
template <class T>
struct Thermo {
  T pressure{};
  T sound_speed{};
};

template <class T>
struct ThermoPrimitive : Primitive<T> {
  Thermo<T> thermo;
};

struct StoredGas {
  static constexpr bool is_stored = true;
  template <class T>
  using Cell = ThermoPrimitive<T>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T pressure(const Cell<T>& q) const {
    return q.thermo.pressure;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sound_speed_squared(const Cell<T>& q) const {
    return q.thermo.sound_speed * q.thermo.sound_speed;
  }
};

/// Fills the pressure and the sound speed in a box of a state with `slot::count_with_gas`
/// components.
template <class Real>
using GasLaw = std::function<void(const ExecutionSpace&, const Field<Real>&, const Box&)>;

template <class Function, class Real>
concept GasFunction = requires(const Function& function) {
  { function(Real{}, Real{}) } -> std::same_as<Thermo<Real>>;
};

namespace detail {

template <class Real, class Function>
struct GasKernel {
  Function function;
  FieldSpan<Real> state;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Thermo<Real> thermo =
        function(state(slot::density, i, j, k), state(slot::energy, i, j, k));
    // The schemes judge a cell by its signal speed, so a bad pressure must spoil that.
    const bool is_valid = thermo.pressure > 0 && thermo.sound_speed > 0;
    state(slot::pressure, i, j, k) = thermo.pressure;
    state(slot::sound_speed, i, j, k) =
        is_valid ? thermo.sound_speed + 0 * thermo.pressure : Real(NAN);
  }
};

template <class Real, class Function>
GasLaw<Real> pointwise_gas_law(const Function& function) {
  return [function](const ExecutionSpace& space, const Field<Real>& state, const Box& cells) {
    declare_traffic(4 * cells.size() * std::int64_t{sizeof(Real)});
    for_each("kmiso::gas_law", space, cells, GasKernel<Real, Function>{function, state.span()});
  };
}

}  // namespace detail
}  // namespace kmiso
