// A GPU's loop over several planes in one launch, since a plane is too little work to repay one.
#pragma once

#include "kmiso/core/launch.hpp"
#include "kmiso/radiation/sweep_kernels.hpp"

namespace kmiso::detail {

/// Each team takes a tile of one ray through all the planes. It cannot wait for its neighbours, so
/// it also computes the upwind nodes that it will need, which are one fewer in each plane. Teams
/// that overlap store the same bits.
template <class Real>
class PlaneRun {
 public:
  /// The most planes that are worth the overlap.
  static int longest(int rows) { return rows == 1 ? 64 : 4; }

  PlaneRun(const PlaneKernel<Real>& first, int rays, int planes)
      : first_(first),
        rays_(rays),
        planes_(planes),
        along_(first.rows == 1 ? threads : 32, first.length, planes, first.row_wraps),
        across_(threads / along_.threads, first.rows, planes, first.column_wraps) {}

  void launch(const char* label, const ExecutionSpace& space) const {
    detail::launch(label, Policy(space, rays_ * along_.tiles * across_.tiles, threads), *this);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(
      const Kokkos::TeamPolicy<ExecutionSpace>::member_type& team) const {
    const int ray = team.league_rank() % rays_;
    const int tile = team.league_rank() / rays_;
    const RayPlan<Real>& plan = first_.plans[ray];
    int needed = planes_;
    const int place = along_.locate(tile % along_.tiles, team.team_rank() % along_.threads,
                                    plan.upwind[0], needed);
    const int row = across_.locate(tile / along_.tiles, team.team_rank() / along_.threads,
                                   plan.upwind[1], needed);
    PlaneKernel<Real> plane = first_;
    for (int step = 0; step < planes_; ++step, plane.advance()) {
      if (step < needed) plane.end(place, ray, row, plane.template begin<Real>(place, ray, row));
      team.team_barrier();
    }
  }

 private:
  static constexpr int threads = 512;
  using Policy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<threads, 2>>;

  /// The tiles along one axis of a plane, which count from its upwind end.
  struct Cut {
    int threads;
    int cells;
    int overlap;
    int tiles;
    bool wraps;

    Cut(int tile_threads, int axis_cells, int planes, bool axis_wraps)
        : threads(tile_threads),
          cells(axis_cells),
          overlap(cells <= threads ? 0 : planes - 1),
          tiles((cells - 1) / (threads - overlap) + 1),
          wraps(axis_wraps) {}

    /// Returns a thread's node, and lowers `needed` to the planes in which the team needs it.
    KOKKOS_FORCEINLINE_FUNCTION int locate(int tile, int thread, int upwind, int& needed) const {
      int node = tile * (threads - overlap) + thread - overlap;
      if (thread < overlap) needed = simd::min(thread + 1, needed);
      if (node >= cells || (node < 0 && !wraps)) needed = 0;
      if (node < 0) node += cells;
      return upwind > 0 ? cells - 1 - node : node;
    }
  };

  PlaneKernel<Real> first_;
  int rays_;
  int planes_;
  Cut along_;
  Cut across_;
};

}  // namespace kmiso::detail
