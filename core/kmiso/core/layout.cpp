#include "kmiso/core/layout.hpp"

#include <algorithm>

namespace kmiso {
namespace {

constexpr int cache_line_bytes = on_device ? 128 : 64;
constexpr int sector_bytes = 32;

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace

Layout::Layout(const std::array<int, 3>& cells, const std::array<int, 3>& ghosts, int value_bytes)
    : cells_(cells), ghosts_(ghosts) {
  const auto is_active = [&](int axis) { return ghosts[axis] > 0; };
  const auto inactive = std::stable_partition(order_.begin(), order_.end(), is_active);
  dimensions_ = static_cast<int>(inactive - order_.begin());

  const int line = cache_line_bytes / value_bytes;
  std::int64_t size = 1;
  for (const int axis : order_) {
    strides_[axis] = size;
    size *= std::int64_t{cells[axis]} + std::int64_t{2} * ghosts[axis];
    if (axis == order_[0]) {
      size = round_up(size, line);
    } else {
      origin_ += ghosts[axis] * strides_[axis];
    }
  }
  // A GPU must read a sector before it writes a part of it.
  row_margin_ = ghosts[order_[0]];
  if (on_device && !is_checked) {
    const auto room = static_cast<int>(strides_[order_[1]] - cells[order_[0]]);
    row_margin_ = std::max(row_margin_, std::min(sector_bytes / value_bytes, room / 2));
  }
  // Stencils read whole packs, up to one pack and a ghost width beyond either end of a row.
  const std::int64_t slack = round_up(line + ghosts[order_[0]], line);
  origin_ += slack;
  // Components start seven lines apart within a page, so that they do not share cache sets.
  const int page = 4096 / value_bytes;
  component_stride_ = round_up(size + 2 * slack, page) + std::int64_t{7} * line;
}

Box Layout::with_ghosts(int layers) const {
  Box box = interior();
  for (int axis = 0; axis < 3; ++axis) {
    const int width = std::min(layers, ghosts_[axis]);
    box = box.with(axis, -width, cells_[axis] + width);
  }
  return box;
}

}  // namespace kmiso
