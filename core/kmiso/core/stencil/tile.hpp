#pragma once

#include <algorithm>

#include "kmiso/core/peak.hpp"
#include "kmiso/core/stencil/team_faces.hpp"

namespace kmiso::detail {

/// For faces along several axes. A team marches along the last, with that axis' flux in registers,
/// and shares the others. Reading the points again is faster than keeping them.
template <class Kernel>
class TileStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;
  static constexpr int thread_bits = 7;
  static constexpr int threads = 1 << thread_bits;
  static constexpr int teams = in_double<Kernel> ? 3 : 4;
  using Faces = TeamFaces<Kernel, threads>;
  static constexpr int scratch_bytes = Faces::scratch_bytes;

  TileStencil(const Kernel& kernel, const StencilRange& range, Recorder peak, int concurrency)
      : kernel_(kernel), tiling_(range, thread_bits, 4), peak_(peak) {
    tiling_.cut_for_waves(concurrency, teams, std::min(44, Faces::longest_march(tiling_)));
  }

  int league() const { return tiling_.league(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const StencilRange& range = tiling_.range();
    const std::int64_t stride = range.strides[along];
    Cell corner;
    const int end = tiling_.locate(team, 0, corner);
    const int length = end - corner.index[along];
    const Faces faces(team, kernel_, tiling_, length);
    Cell cell;
    const bool is_inside = tiling_.locate(team, team.team_rank(), cell) != 0;
    // The others must still come to each barrier.
    if (!is_inside) cell = corner;
    Sum lower = upper_face<Real, along>(kernel_, range, cell.moved<along>(-1, stride));
    Real largest = 0;
    KMISO_KEEP_LOOP
    for (int step = 0; step < length; ++step, cell = cell.moved<along>(1, stride)) {
      if (step + 1 < length) kernel_.prefetch_point(cell.offset + (Kernel::reach + 1) * stride);
      Sum sum;
      faces.add(cell, step, sum);
      const Sum upper = upper_face<Real, along>(kernel_, range, cell);
      add_faces<along>(kernel_, cell, upper, lower, sum);
      lower = upper;
      if (is_inside) largest = simd::max(kernel_.finish(cell, sum), largest);
    }
    peak_.record(largest);
  }

 private:
  static_assert(Kernel::first_axis == 0);
  using Sum = Terms<Kernel, Real>;
  static constexpr int along = Kernel::last_axis;

  Kernel kernel_;
  Tiling<along> tiling_;
  Recorder peak_;
};

}  // namespace kmiso::detail
