#include "kmiso/core/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kmiso/core/error.hpp"
#include "kmiso/core/metric.hpp"

namespace kmiso {
namespace {

bool thick_enough(const GridAxis& axis, int ranks, int ghost_width) {
  return axis.active() ? axis.cells / ranks >= ghost_width : ranks == 1;
}

/// The busiest rank's load, in cell updates.
double load(const Grid& grid, const RankLayout& ranks) {
  // A cell of a cut costs several updates, and more along a faster axis, where it shortens rows.
  constexpr std::array<double, 3> cut_cost = {8, 4.1, 4};
  std::array<int, 3> cells{};
  for (int axis = 0; axis < 3; ++axis) cells[axis] = (grid[axis].cells - 1) / ranks[axis] + 1;
  const double volume = 1.0 * cells[0] * cells[1] * cells[2];
  double total = volume;
  for (int axis = 0; axis < 3; ++axis) {
    if (ranks[axis] > 1) total += cut_cost[axis] * volume / cells[axis];
  }
  return total;
}

}  // namespace

RankLayout choose_rank_layout(const Grid& grid, int ranks, int ghost_width) {
  std::optional<RankLayout> best;
  for (int x = 1; x <= ranks; ++x) {
    if (ranks % x != 0 || !thick_enough(grid[0], x, ghost_width)) continue;
    for (int y = 1; y <= ranks / x; ++y) {
      if (ranks / x % y != 0 || !thick_enough(grid[1], y, ghost_width)) continue;
      const RankLayout layout = {x, y, ranks / x / y};
      if (!thick_enough(grid[2], layout[2], ghost_width)) continue;
      if (!best || load(grid, layout) < load(grid, *best)) best = layout;
    }
  }
  if (best) return *best;
  throw InputError(
      fmt::format("a grid of {} x {} x {} cells cannot be split over {} ranks: some block would be "
                  "thinner than "
                  "its {} ghost layers. Use another number of ranks or more cells",
                  grid[0].cells, grid[1].cells, grid[2].cells, ranks, ghost_width));
}

Decomposition::Decomposition(const Grid& grid, const RankLayout& ranks, int rank, int ghost_width)
    : grid_(grid),
      ranks_(ranks),
      place_{rank / (ranks[1] * ranks[2]), rank / ranks[2] % ranks[1], rank % ranks[2]} {
  for (int axis = 0; axis < 3; ++axis) {
    if (!thick_enough(grid[axis], ranks[axis], ghost_width)) {
      throw InputError(fmt::format(
          "{} cells along {} on {} ranks give blocks thinner than their {} ghost layers",
          grid[axis].cells, axis_names[axis], ranks[axis], ghost_width));
    }
    offset_[axis] = static_cast<int>(block_start(grid[axis].cells, ranks[axis], place_[axis]));
    cells_[axis] = static_cast<int>(block_start(grid[axis].cells, ranks[axis], place_[axis] + 1)) -
                   offset_[axis];
    ghosts_[axis] = grid[axis].active() ? ghost_width : 0;
    if (!grid[axis].is_stretched()) continue;
    metrics_[axis] =
        std::make_shared<const detail::Metric>(grid[axis], offset_[axis], cells_[axis]);
  }
}

std::optional<int> Decomposition::neighbour(int axis, Side side) const {
  std::array<int, 3> place = place_;
  place[axis] += side == Side::lower ? -1 : 1;
  const bool outside = place[axis] < 0 || place[axis] == ranks_[axis];
  if (!grid_[axis].active() || (outside && !grid_[axis].periodic)) return std::nullopt;
  place[axis] = (place[axis] + ranks_[axis]) % ranks_[axis];
  return (place[0] * ranks_[1] + place[1]) * ranks_[2] + place[2];
}

}  // namespace kmiso
