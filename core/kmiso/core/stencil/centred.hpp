#pragma once

#include <algorithm>

#include "kmiso/core/peak.hpp"
#include "kmiso/core/stencil/tiling.hpp"

namespace kmiso::detail {

/// Each thread reads all its points afresh. Teams are deep and brief, and the bands narrow, so that
/// neighbours read a cache line at about the same time.
template <class Kernel>
class CentredStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;
  /// These are fastest in small, narrow teams with more registers a thread.
  static constexpr bool is_heavy = in_double<Kernel> && Kernel::last_axis == 2;
  static constexpr int thread_bits = is_heavy ? 7 : 8;
  static constexpr int threads = 1 << thread_bits;
  static constexpr int teams = !is_heavy && (in_double<Kernel> || Kernel::reach == 0) ? 2 : 3;
  static constexpr int scratch_bytes = 0;

  CentredStencil(const Kernel& kernel, const StencilRange& range, Recorder peak,
                 int /*concurrency*/)
      : kernel_(kernel), tiling_(range, 0, 0, 1), peak_(peak) {
    constexpr int widest_bits = is_heavy ? 4 : 6;
    constexpr int most_turns = in_double<Kernel> && !is_heavy ? 2 : 4;
    constexpr int band_bytes = 1 << 17;
    const bool leaves_warp_idle = range.extent[0] < 512 && pieces(range.extent[0], 32) % 2 == 1;
    const int width_bits =
        std::min({widest_bits, leaves_warp_idle ? 5 : 6, bits_for(range.extent[0])});
    const int across_bits = bits_for(range.extent[3 - along]);
    const int spare_bits = thread_bits - width_bits;
    const int depth_bits =
        std::min(spare_bits - std::min((spare_bits + (is_heavy ? 1 : 0)) / 2, across_bits),
                 bits_for(range.extent[along]));
    const int row_bits = std::min(spare_bits - depth_bits, across_bits);
    const int band = std::max(32, band_bytes / static_cast<int>(sizeof(Real)) / range.extent[0]);
    tiling_ = {range, thread_bits - depth_bits - row_bits, row_bits, band};
    depth_ = 1 << depth_bits;
    tiling_.cut(depth_);
    const int turns = std::clamp(tiling_.league() >> (20 - thread_bits), 1, most_turns);
    if (range.extent[0] > 16) tiling_.cut(turns * depth_);
  }

  int league() const { return tiling_.league(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const StencilRange& range = tiling_.range();
    Cell cell;
    const int end = tiling_.locate(team, team.team_rank(), cell);
    Real largest = 0;
    KMISO_KEEP_LOOP
    for (; cell.index[along] < end; cell = cell.moved<along>(depth_, range.strides[along])) {
      kernel_.prefetch_finish(cell.offset);
      if (cell.index[along] + depth_ < end)
        kernel_.prefetch_point(cell.offset + (depth_ + Kernel::reach) * range.strides[along]);
      Terms<Kernel, Real> sum;
      add_afresh<0>(kernel_, range, cell, sum);
      if constexpr (runs_along<Kernel, 1>) add_afresh<1>(kernel_, range, cell, sum);
      if constexpr (runs_along<Kernel, 2>) add_afresh<2>(kernel_, range, cell, sum);
      largest = simd::max(kernel_.finish(cell, sum), largest);
    }
    peak_.record(largest);
  }

 private:
  static_assert(Kernel::first_axis == 0);
  static constexpr int along = Kernel::last_axis == 0 ? 2 : Kernel::last_axis;

  Kernel kernel_;
  Tiling<along> tiling_;
  Recorder peak_;
  int depth_;
};

}  // namespace kmiso::detail
