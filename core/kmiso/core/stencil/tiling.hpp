// What the GPU's loop shapes share.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "kmiso/core/stencil/terms.hpp"

namespace kmiso::detail {

using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

template <class Kernel>
inline constexpr bool in_double = sizeof(typename Kernel::Real) == 8;

/// The exponent of the least power of two that holds a count.
inline int bits_for(int count) { return static_cast<int>(std::bit_width(count - 1U)); }

/// Spares a kernel the reading of its cell again, if it can take that cell's point.
template <class Kernel, class Sum, class Point>
KOKKOS_FORCEINLINE_FUNCTION auto finish_with(const Kernel& kernel, const Cell& cell, Sum& sum,
                                             [[maybe_unused]] const Point& own) {
  if constexpr (requires { kernel.finish(cell, sum, own); }) {
    return kernel.finish(cell, sum, own);
  } else {
    return kernel.finish(cell, sum);
  }
}

template <class Item>
KOKKOS_FORCEINLINE_FUNCTION Item* team_scratch(const Team& team, int bytes) {
  auto* const scratch = static_cast<Item*>(team.team_shmem().get_shmem(bytes));
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(scratch));
#endif
  return scratch;
}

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

  /// Teams in one plane, which are no wider than 2^widest_bits unless they run out of rows.
  Tiling(const StencilRange& range, int thread_bits, int widest_bits)
      : Tiling(range, thread_bits - rows_for(range, thread_bits, widest_bits),
               rows_for(range, thread_bits, widest_bits), range.extent[across]) {}

  /// Sets the cells that a team covers along the march.
  void cut(int length) {
    length_ = length;
    tiles_[2] = pieces(range_.extent[Along], length);
  }

  /// Sets the length that ends soonest, if so many teams run at once on each multiprocessor. Each
  /// march starts with the work of about two cells.
  void cut_for_waves(int concurrency, int teams, int longest) {
    const int teams_at_once = std::max(1, concurrency / 2048) * teams;
    const int columns = league() / tiles_[2];
    const auto cost = [&](int length) {
      return pieces(columns * pieces(range_.extent[Along], length), teams_at_once) * (length + 2);
    };
    std::pair best{cost(1), 1};
    for (int length = 2; length <= longest; ++length) best = std::min(best, {cost(length), length});
    cut(best.second);
  }

  int league() const { return tiles_[0] * tiles_[1] * tiles_[2] * bands_; }
  KOKKOS_FORCEINLINE_FUNCTION const StencilRange& range() const { return range_; }
  KOKKOS_FORCEINLINE_FUNCTION int width_bits() const { return width_bits_; }
  KOKKOS_FORCEINLINE_FUNCTION int row_bits() const { return row_bits_; }

  /// Finds a thread's first cell, and returns the end of its march, or 0 if it is outside.
  KOKKOS_FORCEINLINE_FUNCTION int locate(const Team& team, int thread, Cell& cell) const {
    const unsigned tile = team.league_rank();
    const unsigned line = tile / tiles_[0];
    const unsigned layer = line / tiles_[1];
    const int row = thread >> width_bits_;
    const int start = layer % tiles_[2] * length_;
    int first[3];
    first[0] = ((tile % tiles_[0]) << width_bits_) + (thread & ((1 << width_bits_) - 1));
    first[across] = ((line % tiles_[1] + layer / tiles_[2] * tiles_[1]) << row_bits_) +
                    (row & ((1 << row_bits_) - 1));
    first[Along] = start + (row >> row_bits_);
    cell = range_.cell(first[0], first[1], first[2]);
    const bool is_inside = first[0] < range_.extent[0] && first[across] < range_.extent[across];
    return is_inside ? range_.begin[Along] + simd::min(start + length_, range_.extent[Along]) : 0;
  }

 private:
  static int rows_for(const StencilRange& range, int thread_bits, int widest_bits) {
    return std::min(thread_bits - std::min(widest_bits, bits_for(range.extent[0])),
                    bits_for(range.extent[across]));
  }

  StencilRange range_;
  int width_bits_;
  int row_bits_;
  int bands_;
  int length_;
  unsigned tiles_[3];
};

}  // namespace kmiso::detail
