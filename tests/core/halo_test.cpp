#include "kmiso/core/halo.hpp"

#include <gtest/gtest.h>

#include "../cells.hpp"
#include "../rank_layouts.hpp"
#include "kmiso/core/error.hpp"
#include "kmiso/core/site.hpp"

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

/// Sets each interior cell to its code plus a number, and counts the ghost cells that then differ.
int wrong_after_exchange(const Halo<float>& halo, const Decomposition& block,
                         const Field<float>& field, int number) {
  const ExecutionSpace space;
  const auto value = [&](int c, int i, int j, int k) {
    const float code = code_of(block, c, {i, j, k});
    return code < 0 ? code : code + static_cast<float>(number);
  };
  const auto before = field.to_host(space);
  Kokkos::deep_copy(before.storage(), -1);
  test::visit_cells(field.layout().interior(), [&](int i, int j, int k) {
    for (int c = 0; c < field.components(); ++c) before.span()(c, i, j, k) = value(c, i, j, k);
  });
  Kokkos::deep_copy(field.storage(), before.storage());
  halo.exchange(field);
  const auto after = field.to_host(space);
  int wrong = 0;
  test::visit_cells(field.layout().with_ghosts(), [&](int i, int j, int k) {
    for (int c = 0; c < field.components(); ++c)
      wrong += after.span()(c, i, j, k) != value(c, i, j, k) ? 1 : 0;
  });
  return wrong;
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
          const Decomposition block(grid, layout, ranks.rank(), ghost_width);
          const Field<float> field("field", ExecutionSpace(), layout_of<float>(block), 2);
          const Halo<float> halo(ExecutionSpace(), ranks, block, field.layout(), 2);
          EXPECT_EQ(wrong_after_exchange(halo, block, field, 0), 0)
              << testing::PrintToString(layout);
        }
      }
    }
  }
}

TEST(HaloOnRanks, GivesEachExchangeItsOwnLargeMessages) {
  const Communicator ranks(MPI_COMM_WORLD);
  const Grid grid{{{{30, 0, 1, true}, {29, 0, 1, false}, {31, 0, 1, true}}}};
  for (const RankLayout& cuts : test::all_rank_layouts(grid, ranks.size())) {
    const Decomposition block(grid, cuts, ranks.rank(), 2);
    const Field<float> field("field", ExecutionSpace(), layout_of<float>(block), 1);
    for (const HaloPath path : {HaloPath::host, HaloPath::shared}) {
      const Halo<float> halo(ExecutionSpace(), ranks, block, field.layout(), 12, path);
      for (int turn = 0; turn < 4; ++turn)
        EXPECT_EQ(wrong_after_exchange(halo, block, field, turn), 0);
    }
  }
}

TEST(SharedMemory, ReachesOnlyThoseWhoOpenItInTime) {
  detail::SharedMemory own(4096);
  if (own.data() == nullptr) GTEST_SKIP() << "this host has no room for shared memory";
  const std::string name = own.name();
  const detail::SharedMemory other(name, 4096);
  own.drop_name();
  EXPECT_EQ(detail::SharedMemory(name, 4096).data(), nullptr);
  EXPECT_EQ(detail::SharedMemory(std::size_t{1} << 50).name(), "");
  ASSERT_NE(other.data(), nullptr);
  const Kokkos::View<std::byte*, MemorySpace> written(own.data(), 1);
  Kokkos::deep_copy(written, std::byte{7});
  std::byte read{};
  Kokkos::deep_copy(Kokkos::View<std::byte*, Kokkos::HostSpace>(&read, 1),
                    Kokkos::View<std::byte*, MemorySpace>(other.data(), 1));
  EXPECT_EQ(read, std::byte{7});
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
