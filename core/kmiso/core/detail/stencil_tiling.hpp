#pragma once

#include "kmiso/core/detail/stencil_terms.hpp"

namespace kmiso::detail {

using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

/// Cuts the cells into tiles, one for each of a GPU's teams, which march along an axis.
template <int Along>
class Tiling {
 public:
  static constexpr int across = 3 - Along;

  /// A team is 2^width_bits by 2^row_bits threads, and its others lie along the march. The teams
  /// cover a band of so many rows from end to end, and then the next band.
  Tiling(const StencilRange& range, int width_bits, int row_bits, int band)
      : range_(range), width_bits_(width_bits), row_bits_(row_bits) {
    const int rows = pieces(range.extent[across], 1 << row_bits);
    bands_ = pieces(range.extent[across], band);
    tiles_[0] = pieces(range.extent[0], 1 << width_bits);
    tiles_[1] = pieces(rows, bands_);
    cut(range.extent[Along]);
  }

  /// Sets the cells that a team covers along the march.
  void cut(int length) {
    length_ = length;
    tiles_[2] = pieces(range_.extent[Along], length);
  }

  int league() const { return tiles_[0] * tiles_[1] * tiles_[2] * bands_; }
  KOKKOS_FORCEINLINE_FUNCTION const StencilRange& range() const { return range_; }

  /// Finds a thread's first cell, and returns the end of its march.
  KOKKOS_FORCEINLINE_FUNCTION int locate(const Team& team, Cell& cell) const {
    const unsigned tile = team.league_rank();
    const unsigned line = tile / tiles_[0];
    const unsigned layer = line / tiles_[1];
    const int row = team.team_rank() >> width_bits_;
    const int start = layer % tiles_[2] * length_;
    int first[3];
    first[0] = ((tile % tiles_[0]) << width_bits_) + (team.team_rank() & ((1 << width_bits_) - 1));
    first[across] = ((line % tiles_[1] + layer / tiles_[2] * tiles_[1]) << row_bits_) +
                    (row & ((1 << row_bits_) - 1));
    first[Along] = start + (row >> row_bits_);
    cell = range_.cell(first[0], first[1], first[2]);
    const bool is_inside = first[0] < range_.extent[0] && first[across] < range_.extent[across];
    return is_inside ? range_.begin[Along] + simd::min(start + length_, range_.extent[Along]) : 0;
  }

 private:
  StencilRange range_;
  int width_bits_;
  int row_bits_;
  int bands_;
  int length_;
  unsigned tiles_[3];
};

}  // namespace kmiso::detail
