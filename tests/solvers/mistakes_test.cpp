#include <cfloat>
#include <cstdlib>
#include <numeric>

#include "support.hpp"

namespace kmiso::test {
namespace {

using testing::HasSubstr;

template <class Table>
void set_table(Problem<double>& problem, const Table& table) {
  const char flag = 1;
  problem.set_initial_state(KOKKOS_LAMBDA(Position) {
    return State{.density = 1.0 * flag, .specific_energy = table[0]};
  });
}

TEST(PlugIns, AVectorIsRefusedAndAViewIsNot) {
  Problem<double> problem;
  for (const int size : {1, 2, 1000}) {
    EXPECT_THAT(message_of<InputError>([&] { set_table(problem, std::vector<double>(size, 3)); }),
                HasSubstr("the initial state holds a std::vector"));
  }
  const Kokkos::View<double*, MemorySpace> table("table", 2);
  Kokkos::deep_copy(table, 3);
  set_table(problem, table);
  EXPECT_EQ(Result(start(problem, cells(4))).cell(0).specific_energy, 3);
}

struct Rough {
  KOKKOS_FUNCTION State operator()(Position /*at*/, Noise noise) const {
    return {.density = math::exp(8 * noise.uniform(0)),
            .velocity = {2 + noise.uniform(1), 0, 0},
            .specific_energy = 1};
  }
};

TEST(TotalsOnRanks, OfAFloatRunAreRightToAFewUlpOfADouble) {
  const Problem<float> problem = problem_of<float>(Rough{});
  const Result whole(start(problem, cells(128, 64, 32)));
  std::vector<double> masses;
  std::vector<double> momenta;
  visit_cells(whole.box, [&](int i, int j, int k) {
    masses.push_back(whole.cell(i, j, k).density);
    momenta.push_back(masses.back() * whole.cell(i, j, k).velocity.x);
  });
  const auto mean = [](std::vector<double> terms) {
    std::ranges::sort(terms);
    return static_cast<double>(std::accumulate(terms.begin(), terms.end(), 0.0L) / terms.size());
  };
  const Totals totals = start(problem, cells(128, 64, 32), MPI_COMM_WORLD).totals();
  EXPECT_NEAR(totals.mass / mean(masses), 1, 3 * DBL_EPSILON);
  EXPECT_NEAR(totals.momentum.x / mean(momenta), 1, 3 * DBL_EPSILON);
}

/// The same 64³ cells, again and again.
struct Tiled {
  KOKKOS_FUNCTION State operator()(Position at) const {
    Position within;
    for (int axis = 0; axis < 3; ++axis)
      within[axis] = (static_cast<int>(at[axis] * 64) % 64 + 0.5) / 64;
    return AllTerms{}(within);
  }
};

Slots<float> last_cell_after_three_steps(int tiles) {
  const int size = 64 * tiles;
  Simulation<float> simulation = start(
      problem_of<float>(Tiled{}),
      cells(size, size, size) +
          fmt::format("grid.x_max={0} grid.y_max={0} grid.z_max={0} time.max_steps=3", tiles));
  simulation.run();
  Slots<float> values;
  for (int c = 0; c < slot::count; ++c) {
    Kokkos::deep_copy(values[c],
                      Kokkos::subview(simulation.state().view(c), size - 1, size - 1, size - 1));
  }
  return values;
}

TEST(LargeGrid, PastTwoToThe31ValuesIsRightInItsLastCell) {
  if (std::getenv("KMISO_LARGE_TESTS") == nullptr)
    GTEST_SKIP() << "needs 32 GiB and KMISO_LARGE_TESTS=1";
  const Slots<float> small = last_cell_after_three_steps(1);
  const Slots<float> large = last_cell_after_three_steps(10);
  EXPECT_NE(small[slot::cleaning], 0);
  for (int c = 0; c < slot::count; ++c) EXPECT_EQ(large[c], small[c]) << field_names[c];
}

}  // namespace
}  // namespace kmiso::test
