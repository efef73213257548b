// The GPU's loop shapes. Their settings were tuned on an H100; a spilled register costs more than
// a lower occupancy does.
#pragma once

#include <algorithm>
#include <bit>

#include "kmiso/core/detail/stencil_tiling.hpp"
#include "kmiso/core/peak.hpp"

namespace kmiso::detail {

template <class Kernel>
inline constexpr bool in_double = sizeof(typename Kernel::Real) == 8;

template <class Kernel>
inline constexpr bool is_sweep = has_faces<Kernel>&& Kernel::first_axis == Kernel::last_axis;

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
    const int end = tiling_.locate(team, cell);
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

/// Each thread marches along the kernel's last axis, with that axis' points and flux in registers.
template <class Kernel>
class MarchingStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;
  static constexpr int threads = 128;
  static constexpr int teams = is_sweep<Kernel>    ? (in_double<Kernel> ? 3 : 5)
                               : in_double<Kernel> ? 2
                                                   : 3;
  static constexpr int scratch_bytes = 0;

  MarchingStencil(const Kernel& kernel, const StencilRange& range, Recorder peak, int concurrency)
      : kernel_(kernel), tiling_(range, 0, 0, 1), peak_(peak) {
    constexpr int thread_bits = 7;
    // Wide teams suit the memory, if the rows fill them.
    const bool is_wide = is_sweep<Kernel> && range.extent[0] % threads == 0;
    const int width_bits = std::min(is_wide ? thread_bits : 5, bits_for(range.extent[0]));
    const int row_bits = std::min(thread_bits - width_bits, bits_for(range.extent[3 - along]));
    tiling_ = {range, thread_bits - row_bits, row_bits, range.extent[3 - along]};
    // Teams run in waves, and each march starts with the work of about two cells.
    const int columns = tiling_.league();
    const int wave = std::max(1, concurrency / 2048) * teams;
    const auto cost = [&](int length) {
      return pieces(columns * pieces(range.extent[along], length), wave) * (length + 2);
    };
    int best = 1;
    for (int length = 2; length <= (in_double<Kernel> ? 44 : 24); ++length)
      best = cost(length) < cost(best) ? length : best;
    tiling_.cut(best);
  }

  int league() const { return tiling_.league(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const StencilRange& range = tiling_.range();
    const std::int64_t stride = range.strides[along];
    Cell cell;
    const int end = tiling_.locate(team, cell);
    if (end == 0) return;
    Window<Kernel, Real> window = gather<Real, along>(kernel_, range, cell.offset - stride);
    Sum lower = kernel_.template face<Real, along>(window, cell.moved<along>(-1, stride));
    Real largest = 0;
    KMISO_KEEP_LOOP
    for (; cell.index[along] < end; cell = cell.moved<along>(1, stride)) {
      if (cell.index[along] + 1 < end)
        kernel_.prefetch_point(cell.offset + (Kernel::reach + 1) * stride);
      Sum sum;
      if constexpr (runs_along<Kernel, 0>) add_afresh<0>(kernel_, range, cell, sum);
      if constexpr (runs_along<Kernel, 1> && along == 2) add_afresh<1>(kernel_, range, cell, sum);
      constexpr int last = 2 * Kernel::reach - 1;
      KMISO_UNROLL
      for (int n = 0; n < last; ++n) window[n] = window[n + 1];
      window[last] = kernel_.template point<Real, along>(cell.offset + Kernel::reach * stride);
      const Sum upper = kernel_.template face<Real, along>(window, cell);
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
    auto* const scratch = static_cast<char*>(team.team_shmem().get_shmem(+scratch_bytes));
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(scratch));
#endif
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

template <class Kernel>
void launch_stencil(const char* label, const ExecutionSpace& space, const StencilRange& range,
                    const Kernel& kernel, typename Peak<typename Kernel::Real>::Recorder peak) {
  using Loop = std::conditional_t<
      !has_faces<Kernel>, CentredStencil<Kernel>,
      std::conditional_t<Kernel::last_axis == 0, RowStencil<Kernel>, MarchingStencil<Kernel>>>;
  const Loop loop(kernel, range, peak, space.concurrency());
  Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<Loop::threads, Loop::teams>> policy(
      space, loop.league(), Loop::threads);
  if (Loop::scratch_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(Loop::scratch_bytes));
  launch(label, policy, loop);
}

}  // namespace kmiso::detail
