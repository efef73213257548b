#pragma once

#include "kmiso/core/stencil.hpp"
#include "kmiso/schemes/godunov/hlld.hpp"

namespace kmiso::detail {

/// HLLD fluxes between the reconstructed ρ, v, B, ρe and cleaning scalar.
template <class Reconstruction>
struct GodunovFluxes {
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = Reconstruction::reach + 1;

  template <int Axis, class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION static Slots<T> point(const Physics& /*equations*/,
                                                    const Primitive<T>& q) {
    return per_volume(q, q.velocity);
  }

  template <int Axis, class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION static Slots<T> face(const Physics& equations,
                                                   const Values<Slots<T>, 2 * reach>& cells) {
    return Hlld<Axis, Physics, T>::flux(equations, side<false>(cells), side<true>(cells));
  }

  template <bool Right, class T>
  KOKKOS_FORCEINLINE_FUNCTION static Slots<T> side(const Values<Slots<T>, 2 * reach>& cells) {
    Slots<T> values;
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) {
      Values<T, 2 * reach - 1> line;
      KMISO_UNROLL
      for (int n = 0; n < 2 * reach - 1; ++n) line[n] = cells[Right ? 2 * reach - 1 - n : n][c];
      values[c] = Reconstruction::face_value(line);
      if (!Reconstruction::is_bounded && (c == slot::density || c == slot::energy)) {
        values[c] = values[c] > T{} ? values[c] : line[reach - 1];
      }
    }
    return values;
  }
};

}  // namespace kmiso::detail
