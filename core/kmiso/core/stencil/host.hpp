// The CPU's loop shape: tiles of rows that march through planes, a pack of cells at a time.
#pragma once

#include <algorithm>

#include "kmiso/core/peak.hpp"
#include "kmiso/core/stencil/kept.hpp"
#include "kmiso/core/subnormals.hpp"

namespace kmiso::detail {

template <class Kernel>
class HostStencil {
 public:
  using Real = typename Kernel::Real;
  using Recorder = typename Peak<Real>::Recorder;

  HostStencil(const Kernel& kernel, const StencilRange& range, Recorder peak, int threads)
      : kernel_(kernel), range_(range), peak_(peak) {
    const int packs = pieces(range.extent[0], lanes);
    const int packs_in_tile = pieces(packs, pieces(packs, most_in_row));
    tile_[0] = lanes * packs_in_tile;
    tile_[1] = range.extent[1];
    tile_[2] = range.extent[2];
    if (runs_along<Kernel, 2>)
      tile_[1] = pieces(tile_[1], pieces(tile_[1], most_in_plane / packs_in_tile));
    // Each cut costs a restart of the stencil, so cut only as far as the threads need it.
    const int wanted = threads == 1 ? 1 : 4 * threads;
    for (int axis = 2; axis > 0; --axis) {
      while (tiles() < wanted && tile_[axis] > 8) tile_[axis] = pieces(tile_[axis], 2);
    }
  }

  std::int64_t tiles() const { return std::int64_t{count(0)} * count(1) * count(2); }

  void operator()(std::int64_t tile) const {
    Box box{};
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = static_cast<int>(tile % count(axis)) * tile_[axis];
      box.end[axis] = std::min(range_.extent[axis], box.begin[axis] + tile_[axis]);
      tile /= count(axis);
    }
    const WithoutSubnormals fast;
    peak_.record(run_tile(kernel_, range_, box));
  }

 private:
  using T = simd::Pack<Real>;

  static constexpr int lanes = simd::width<T>;
  static constexpr int most_in_row = 2048 / sizeof(T);
  // With more packs, the planes under the stencil fall out of the second-level cache.
  static constexpr int most_in_plane = 8 * most_in_row;
  static constexpr int packs_in_line = 64 / sizeof(T);

  int count(int axis) const { return pieces(range_.extent[axis], tile_[axis]); }

  // The arguments are copies, so that the compiler knows that no store changes them.
  [[gnu::flatten, gnu::noinline]] static Real run_tile(const Kernel kernel,
                                                       const StencilRange range, const Box box) {
    Kept<Kernel, 0, 1> pack_before;
    Kept<Kernel, 1, most_in_row> row_before;
    Kept<Kernel, 2, most_in_plane> plane_before;
    const std::int64_t lead = Kernel::reach * range.stride<Kernel::last_axis>();
    T peak{};
    T lane_numbers{};
    for (int n = 0; n < lanes; ++n) lane_numbers[n] = Real(n);

    plane_before.prime(kernel, range, box);
    for (int k = box.begin[2]; k < box.end[2]; ++k, plane_before.move_on()) {
      const Box plane = box.with(2, k, k + 1);
      row_before.prime(kernel, range, plane.with(1, box.begin[1], box.begin[1] + 1));
      int in_plane = 0;
      for (int j = box.begin[1]; j < box.end[1]; ++j, row_before.move_on()) {
        pack_before.prime(kernel, range,
                          plane.with(1, j, j + 1).with(0, box.begin[0], box.begin[0] + 1));
        const int row = j - box.begin[1];
        const std::int64_t next_row =
            j + 1 < box.end[1] ? range.strides[1] : range.strides[2] - row * range.strides[1];
        // The next plane also reads some rows beside the tile.
        const bool fetches_rim =
            runs_along<Kernel, 1> && runs_along<Kernel, 2> && row < 2 * Kernel::reach;
        const std::int64_t rim =
            range.strides[2] +
            ((row < Kernel::reach ? 0 : box.extent(1)) - Kernel::reach) * range.strides[1];
        for (int i = box.begin[0], in_row = 0; i < box.end[0]; i += lanes, ++in_row, ++in_plane) {
          const Cell cell = range.cell(i, j, k);
          // Hardware prefetchers lose track of this many streams. Asking twice for a line is slow.
          if (in_row % packs_in_line == 0) {
            kernel.prefetch_point(cell.offset + next_row + lead);
            if (fetches_rim) kernel.prefetch_point(cell.offset + rim);
          }
          if ((in_row + 1) % packs_in_line == 0) kernel.prefetch_finish(cell.offset + next_row);
          Terms<Kernel, T> sum{};
          pack_before.add(kernel, range, cell, 0, sum);
          row_before.add(kernel, range, cell, in_row, sum);
          plane_before.add(kernel, range, cell, in_plane, sum);
          const T value = kernel.finish(cell, sum);
          peak = lane_numbers < simd::all<T>(box.end[0] - i) ? simd::max(value, peak) : peak;
        }
      }
    }
    simd::finish_streams();
    Real largest = 0;
    for (int n = 0; n < lanes; ++n) largest = std::max(largest, Real{peak[n]});
    return largest;
  }

  Kernel kernel_;
  StencilRange range_;
  Recorder peak_;
  int tile_[3];
};

template <class Kernel>
void launch_stencil(const char* label, const ExecutionSpace& space, const StencilRange& range,
                    const Kernel& kernel, typename HostStencil<Kernel>::Recorder peak) {
  const HostStencil<Kernel> loop(kernel, range, peak, space.concurrency());
  launch(label, FlatPolicy(space, 0, loop.tiles()), loop);
}

}  // namespace kmiso::detail
