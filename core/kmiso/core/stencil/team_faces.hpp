#pragma once

#include "kmiso/core/stencil/tiling.hpp"

namespace kmiso::detail {

/// Lets each thread of a marching team find one flux along each axis across the march, and take the
/// other from its neighbour. Those through the team's lower rim have no such owner. The team finds
/// them first, for the whole march, so that no warp waits while a few threads do more.
template <class Kernel, int Threads>
class TeamFaces {
 public:
  using Real = typename Kernel::Real;
  using Sum = Terms<Kernel, Real>;
  static constexpr int along = Kernel::last_axis;
  /// Two rounds of fluxes, so that one barrier serves each, and then the rims.
  static constexpr int places = Threads * (along == 2 ? 5 : 3);
  static constexpr int scratch_bytes = places * sizeof(Sum);

  static int longest_march(const Tiling<along>& tiling) {
    const int rim = (1 << tiling.row_bits()) + (along == 2 ? 1 << tiling.width_bits() : 0);
    return (places - 2 * Threads) / rim;
  }

  /// All threads of the team must make this and each other call.
  KOKKOS_FORCEINLINE_FUNCTION TeamFaces(const Team& team, const Kernel& kernel,
                                        const Tiling<along>& tiling, int length)
      : team_(team),
        kernel_(kernel),
        tiling_(tiling),
        fluxes_(team_scratch<Real>(team, +scratch_bytes)),
        length_(length) {
    find_rim<0>();
    if constexpr (along == 2) find_rim<1>();
  }

  /// Adds the terms of the cell so many steps into the march.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Cell& cell, int step, Sum& sum) const {
    add_along<0>(cell, step, along == 2 ? 0 : step & 1, sum);
    if constexpr (along == 2) add_along<1>(cell, step, 1, sum);
  }

 private:
  /// The exponent of the number of faces in one step's rim.
  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION int rim_bits() const {
    return Axis == 0 ? tiling_.row_bits() : tiling_.width_bits();
  }

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION int rim_start() const {
    return 2 * Threads + (Axis == 0 ? 0 : length_ << rim_bits<0>());
  }

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION void find_rim() const {
    const StencilRange& range = tiling_.range();
    KMISO_KEEP_LOOP
    for (int face = team_.team_rank(); face < length_ << rim_bits<Axis>(); face += Threads) {
      const int line = face & ((1 << rim_bits<Axis>()) - 1);
      Cell cell;
      if (tiling_.locate(team_, Axis == 0 ? line << tiling_.width_bits() : line, cell) == 0)
        continue;
      cell = cell.moved<along>(face >> rim_bits<Axis>(), range.strides[along]);
      put(rim_start<Axis>() + face,
          upper_face<Real, Axis>(kernel_, range, cell.moved<Axis>(-1, range.stride<Axis>())));
    }
  }

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION void add_along(const Cell& cell, int step, int round,
                                             Sum& sum) const {
    const int own = round * Threads + team_.team_rank();
    const Sum upper = upper_face<Real, Axis>(kernel_, tiling_.range(), cell);
    put(own, upper);
    team_.team_barrier();
    const int width = 1 << tiling_.width_bits();
    const int column = team_.team_rank() & (width - 1);
    const int row = team_.team_rank() >> tiling_.width_bits();
    const int on_rim = rim_start<Axis>() + (step << rim_bits<Axis>()) + (Axis == 0 ? row : column);
    const int below = Axis == 0  ? (column == 0 ? on_rim : own - 1)
                      : row == 0 ? on_rim
                                 : own - width;
    Sum lower;
    KMISO_UNROLL
    for (int c = 0; c < Kernel::components; ++c) lower[c] = fluxes_[c * places + below];
    add_faces<Axis>(kernel_, cell, upper, lower, sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(int place, const Sum& flux) const {
    KMISO_UNROLL
    for (int c = 0; c < Kernel::components; ++c) fluxes_[c * places + place] = flux[c];
  }

  const Team& team_;
  const Kernel& kernel_;
  const Tiling<along>& tiling_;
  Real* fluxes_;
  int length_;
};

}  // namespace kmiso::detail
