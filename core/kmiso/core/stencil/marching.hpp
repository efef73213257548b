#pragma once

#include "kmiso/core/peak.hpp"
#include "kmiso/core/stencil/tiling.hpp"

namespace kmiso::detail {

/// For faces along one later axis. Each thread marches along it, with points and flux in registers.
template <class Kernel>
class MarchingStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;
  static constexpr int thread_bits = 7;
  static constexpr int threads = 1 << thread_bits;
  static constexpr int teams = in_double<Kernel> ? 3 : 5;
  static constexpr int scratch_bytes = 0;

  /// Wide teams suit the memory, if the rows fill them.
  MarchingStencil(const Kernel& kernel, const StencilRange& range, Recorder peak, int concurrency)
      : kernel_(kernel),
        tiling_(range, thread_bits, range.extent[0] % threads == 0 ? thread_bits : 5),
        peak_(peak) {
    tiling_.cut_for_waves(concurrency, teams, in_double<Kernel> ? 44 : 24);
  }

  int league() const { return tiling_.league(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const StencilRange& range = tiling_.range();
    const std::int64_t stride = range.strides[along];
    Cell cell;
    const int end = tiling_.locate(team, team.team_rank(), cell);
    if (end == 0) return;
    Window<Kernel, Real> window = gather<Real, along>(kernel_, range, cell.offset - stride);
    Sum lower = kernel_.template face<Real, along>(window, cell.moved<along>(-1, stride));
    Real largest = 0;
    KMISO_KEEP_LOOP
    for (; cell.index[along] < end; cell = cell.moved<along>(1, stride)) {
      if (cell.index[along] + 1 < end)
        kernel_.prefetch_point(cell.offset + (Kernel::reach + 1) * stride);
      constexpr int last = 2 * Kernel::reach - 1;
      KMISO_UNROLL
      for (int n = 0; n < last; ++n) window[n] = window[n + 1];
      window[last] = kernel_.template point<Real, along>(cell.offset + Kernel::reach * stride);
      const Sum upper = kernel_.template face<Real, along>(window, cell);
      Sum sum;
      add_faces<along>(kernel_, cell, upper, lower, sum);
      lower = upper;
      largest = simd::max(finish_with(kernel_, cell, sum, window[Kernel::reach - 1]), largest);
    }
    peak_.record(largest);
  }

 private:
  using Sum = Terms<Kernel, Real>;
  static constexpr int along = Kernel::last_axis;

  Kernel kernel_;
  Tiling<along> tiling_;
  Recorder peak_;
};

}  // namespace kmiso::detail
