#include "kmiso/core/halo.hpp"

#include <gtest/gtest.h>

#include "../cells.hpp"
#include "../rank_layouts.hpp"
#include "kmiso/core/error.hpp"

namespace kmiso {
namespace {

/// A number for each cell of the grid and its periodic images; -1 beyond a physical boundary.
float code_of(const Decomposition& block, int component, std::array<int, 3> cell) {
  int code = component;
  for (int axis = 0; axis < 3; ++axis) {
    const GridAxis& along = block.grid()[axis];
    const int global = cell[axis] + block.offset()[axis];
    if (!along.periodic && (global < 0 || global >= along.cells)) return -1;
    code = 32 * code + (global + along.cells) % along.cells;
  }
  return static_cast<float>(code);
}

void expect_valid_ghosts(const Communicator& ranks, const Decomposition& block) {
  const ExecutionSpace space;
  const Layout layout(block.cells(), block.ghosts(), sizeof(float));
  const Field<float> field("field", space, layout, 2);
  const auto before = field.to_host(space);
  Kokkos::deep_copy(before.storage(), -1);
  test::visit_cells(layout.interior(), [&](int i, int j, int k) {
    for (int c = 0; c < 2; ++c) before.span()(c, i, j, k) = code_of(block, c, {i, j, k});
  });
  Kokkos::deep_copy(field.storage(), before.storage());

  const Halo<float> halo(space, ranks, block, layout, 2);
  halo.exchange(field);
  const auto after = field.to_host(space);
  int wrong = 0;
  test::visit_cells(layout.with_ghosts(), [&](int i, int j, int k) {
    for (int c = 0; c < 2; ++c)
      wrong += after.span()(c, i, j, k) != code_of(block, c, {i, j, k}) ? 1 : 0;
  });
  EXPECT_EQ(wrong, 0) << testing::PrintToString(block.ranks());
}

TEST(HaloOnRanks, FillsFacesEdgesAndCorners) {
  const Communicator ranks(MPI_COMM_WORLD);
  for (const std::array<int, 3> cells :
       {std::array{13, 17, 15}, {1, 13, 14}, {15, 1, 13}, {1, 1, 13}}) {
    for (const bool y_periodic : {true, false}) {
      const Grid grid{
          {{{cells[0], 0, 1, true}, {cells[1], 0, 1, y_periodic}, {cells[2], 0, 1, true}}}};
      for (const RankLayout& layout : test::all_rank_layouts(grid, ranks.size())) {
        for (const int ghost_width : {2, 3}) {
          expect_valid_ghosts(ranks, Decomposition(grid, layout, ranks.rank(), ghost_width));
        }
      }
    }
  }
}

TEST(CommunicatorOnRanks, SharesOneRanksError) {
  const Communicator ranks(MPI_COMM_WORLD);
  try {
    ranks.on_rank(ranks.size() - 1, [] { throw InputError("from the last rank"); });
    ADD_FAILURE();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.what(), "from the last rank");
  }
  EXPECT_THROW(ranks.on_rank(0, [] { throw std::bad_alloc(); }), RunError);
}

}  // namespace
}  // namespace kmiso
