#include "kmiso/core/decomposition.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "../cells.hpp"
#include "kmiso/core/error.hpp"

namespace kmiso {
namespace {

Grid grid_of(int nx, int ny, int nz) {
  return {{{{nx, 0, 1, true}, {ny, 0, 1}, {nz, 0, 1, true}}}};
}

TEST(Decomposition, CoversRandomGridsOnceWithMutualNeighbours) {
  std::mt19937 random(2);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid = grid_of(between(26, 40), between(1, 12), between(1, 12));
    const int count = between(1, 13);
    const RankLayout ranks = choose_rank_layout(grid, count, 2);
    const Box whole{{0, 0, 0}, {grid[0].cells, grid[1].cells, grid[2].cells}};
    std::vector<int> owners(whole.size());
    for (int rank = 0; rank < count; ++rank) {
      const Decomposition block(grid, ranks, rank, 2);
      Box own = whole;
      for (int axis = 0; axis < 3; ++axis) {
        own = own.with(axis, block.offset()[axis], block.offset()[axis] + block.cells()[axis]);
        const std::optional<int> above = block.neighbour(axis, Side::upper);
        const bool at_wall = !grid[axis].periodic && own.end[axis] == grid[axis].cells;
        ASSERT_EQ(above.has_value(), grid[axis].active() && !at_wall);
        if (!above) continue;
        const Decomposition other(grid, ranks, *above, 2);
        EXPECT_EQ(other.neighbour(axis, Side::lower), rank);
        EXPECT_EQ(other.offset()[axis], own.end[axis] % grid[axis].cells);
      }
      test::visit_cells(own, [&](int i, int j, int k) { ++owners.at(whole.position(i, j, k)); });
    }
    EXPECT_EQ(std::ranges::count(owners, 1), whole.size());
  }
}

TEST(Decomposition, CutsTheLeastAreaAndSlowAxesFirst) {
  EXPECT_EQ(choose_rank_layout(grid_of(64, 64, 64), 2, 2), (RankLayout{1, 1, 2}));
  EXPECT_EQ(choose_rank_layout(grid_of(1500, 1, 30), 4, 2), (RankLayout{4, 1, 1}));
  EXPECT_EQ(choose_rank_layout(grid_of(512, 512, 512), 512, 2), (RankLayout{4, 8, 16}));
}

TEST(Decomposition, RefusesBlocksThinnerThanTheGhostLayers) {
  EXPECT_THROW(Decomposition(grid_of(4, 64, 1), {4, 1, 1}, 0, 2), InputError);
  EXPECT_THROW(Decomposition(grid_of(64, 64, 1), {1, 1, 2}, 0, 2), InputError);
  EXPECT_THROW(choose_rank_layout(grid_of(8, 8, 1), 5, 2), InputError);
  EXPECT_THROW(choose_rank_layout(grid_of(2, 8, 1), 1, 3), InputError);
}

}  // namespace
}  // namespace kmiso
