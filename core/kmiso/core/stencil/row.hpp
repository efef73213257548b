#pragma once

#include "kmiso/core/peak.hpp"
#include "kmiso/core/stencil/tiling.hpp"

namespace kmiso::detail {

/// Each thread finds one point and one flux along axis 0, and shares them with its neighbours.
template <class Kernel>
class RowStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;
  using Point = typename Kernel::template Point<Real>;
  using Sum = Terms<Kernel, Real>;
  static constexpr int threads = 128;
  static constexpr int teams = in_double<Kernel> ? 4 : 6;
  static constexpr int reach = Kernel::reach;
  static constexpr int point_bytes = sizeof(Point) * (threads + 2 * reach);
  static constexpr int scratch_bytes = point_bytes + sizeof(Sum) * threads;

  RowStencil(const Kernel& kernel, const StencilRange& range, Recorder peak, int /*concurrency*/)
      : kernel_(kernel),
        range_(range),
        peak_(peak),
        teams_per_plane_(
            ((range.extent[0] + std::int64_t{2} * reach) * range.extent[1] - 2 * reach - 1) /
                (threads - 2 * reach) +
            1) {}

  int league() const { return teams_per_plane_ * range_.extent[2]; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    char* const scratch = team_scratch<char>(team, +scratch_bytes);
    const int thread = team.team_rank();
    auto* const points = reinterpret_cast<Point*>(scratch) + thread;
    auto* const faces = reinterpret_cast<Sum*>(scratch + point_bytes) + thread;
    // A plane's rows lie end to end, with their ghost cells, and teams overlap by as many.
    const unsigned tile = team.league_rank();
    const unsigned place = tile % teams_per_plane_ * (threads - 2 * reach) + thread;
    const unsigned row_length = range_.extent[0] + 2 * reach;
    const int i = static_cast<int>(place % row_length) - reach;
    const int j = place / row_length;
    const bool is_inside = j < range_.extent[1];
    const Cell cell = range_.cell(i, is_inside ? j : 0, tile / teams_per_plane_);

    Window<Kernel, Real> window;
    points[reach - 1] = window[reach - 1] = kernel_.template point<Real, 0>(cell.offset);
    team.team_barrier();
    // The outermost threads have no whole window, and nothing reads their fluxes.
    KMISO_UNROLL
    for (int n = 0; n < 2 * reach; ++n) {
      if (n != reach - 1) window[n] = points[n];
    }
    const Sum upper = kernel_.template face<Real, 0>(window, cell);
    faces[0] = upper;
    team.team_barrier();
    if (!is_inside || i < 0 || i >= range_.extent[0] || thread < reach || thread >= threads - reach)
      return;
    Sum sum;
    add_faces<0>(kernel_, cell, upper, Sum(faces[-1]), sum);
    peak_.record(finish_with(kernel_, cell, sum, window[reach - 1]));
  }

 private:
  Kernel kernel_;
  StencilRange range_;
  Recorder peak_;
  unsigned teams_per_plane_;
};

}  // namespace kmiso::detail
