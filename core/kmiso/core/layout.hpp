#pragma once

#include <array>
#include <climits>
#include <cstdint>

#include "kmiso/core/box.hpp"

namespace kmiso {

/// Where the cells of one block lie in memory. Index 0 is the first interior cell along each axis,
/// and ghost cells have negative indices or those past the end.
///
/// The first active axis has unit stride, and each row's first interior cell is aligned. The
/// *storage axes* are the active axes in order, then the others; stencils run along these, so one
/// kernel serves each choice of active axes.
class Layout {
 public:
  /// An axis is active if its ghost width is positive.
  Layout(const std::array<int, 3>& cells, const std::array<int, 3>& ghosts, int value_bytes);

  Box interior() const { return {{0, 0, 0}, {cells_[0], cells_[1], cells_[2]}}; }
  /// With all ghost layers, or no more than so many.
  Box with_ghosts(int layers = INT_MAX) const;
  int cells(int axis) const { return cells_[axis]; }
  int ghosts(int axis) const { return ghosts_[axis]; }
  int dimensions() const { return dimensions_; }
  /// Which of x, y and z a storage axis is.
  int axis_of(int storage_axis) const { return order_[storage_axis]; }

  std::int64_t stride(int axis) const { return strides_[axis]; }
  std::int64_t component_stride() const { return component_stride_; }
  /// How many cells beyond each end of a row a GPU may write, to fill whole sectors of its memory.
  int row_margin() const { return row_margin_; }
  /// The offset of cell (0, 0, 0) within a component.
  std::int64_t origin() const { return origin_; }

 private:
  std::array<int, 3> cells_;
  std::array<int, 3> ghosts_;
  std::array<int, 3> order_{0, 1, 2};
  std::array<std::int64_t, 3> strides_{1, 1, 1};
  std::int64_t component_stride_ = 0;
  std::int64_t origin_ = 0;
  int dimensions_ = 0;
  int row_margin_ = 0;
};

}  // namespace kmiso
