// The repair, the floor and the retry, on states that need them.
#include <cstdlib>

#include "support.hpp"

namespace kmiso::test {
namespace {

/// Blocks of cells with ρ from 1e-6 to 1, p from 1e-5 to 1e3, and v and B (μ₀ = 1) up to 100.
struct ExtremeState {
  std::uint64_t seed;
  Vec3<int> cells;

  KOKKOS_FUNCTION State operator()(Position at) const {
    const Noise of_case(seed, {-1, -1, -1});
    const int width = 1 + static_cast<int>(2 * (of_case.uniform(0) + 1));
    Vec3<int> block;
    for (int axis = 0; axis < 3; ++axis) {
      block[axis] = static_cast<int>(math::fabs(at[axis]) * cells[axis]) / width;
    }
    const Noise noise(seed, block);
    const double flow = math::pow(10.0, 2 * of_case.uniform(1));
    const double field = sqrt_four_pi * math::pow(10.0, 2 * of_case.uniform(2));
    State q{.density = math::pow(10.0, 3 * noise.uniform(0) - 3),
            .velocity = flow * Vec3<double>{noise.uniform(1), noise.uniform(2), noise.uniform(3)},
            .magnetic = field * Vec3<double>{noise.uniform(4), noise.uniform(5), noise.uniform(6)}};
    // In 1-D the field has no divergence. Elsewhere it has as much as it can.
    if (cells.y == 1) q.magnetic.x = field * of_case.uniform(3);
    q.specific_energy = 1.5 * math::pow(10.0, 4 * noise.uniform(7) - 1) / q.density;
    return q;
  }
};

std::string cells_of(const ExtremeState& state) {
  return cells(state.cells.x, state.cells.y, state.cells.z);
}

/// Returns the repairs, with the floor's energy as a share of the whole.
template <class Real>
Repairs expect_survival(const ExtremeState& state, const std::string& words) {
  Simulation<Real> simulation =
      start(problem_of<Real>(state), "time.max_steps=100" + cells_of(state) + words);
  const Totals before = simulation.totals();
  EXPECT_EQ(message_of<RunError>([&] { simulation.run(); }), "nothing was thrown")
      << "seed " << state.seed;
  const Totals after = simulation.totals();
  const Repairs repairs = simulation.repairs();
  if (std::is_same_v<Real, double>) {
    // Rounding, enlarged by the density contrast.
    const double bound = 1e6 * std::numeric_limits<double>::epsilon();
    EXPECT_NEAR(after.mass / before.mass, 1, bound) << "seed " << state.seed;
    EXPECT_NEAR((after.energy - repairs.floor_energy) / before.energy, 1, bound)
        << "seed " << state.seed;
  }
  return {repairs.cells, repairs.retries, repairs.floor_energy / before.energy};
}

KMISO_GUARDED_SUITE(Safeguards);

TEST_P(Safeguards, SurviveRandomExtremeStatesAndConserve) {
  const char* const wanted = std::getenv("KMISO_RANDOM_CASES");
  const int count = wanted != nullptr ? std::stoi(wanted) : 200;
  int floored = 0;
  int retried = 0;
  double most_floor = 0;
  for (int trial = 0; trial < count; ++trial) {
    const int kind = trial % 10;
    const ExtremeState state{static_cast<std::uint64_t>(trial), kind < 6   ? Vec3<int>{64, 1, 1}
                                                                : kind < 9 ? Vec3<int>{24, 24, 1}
                                                                           : Vec3<int>{12, 12, 12}};
    const Repairs repairs = trial / 10 % 2 == 0 ? expect_survival<double>(state, scheme())
                                                : expect_survival<float>(state, scheme());
    floored += repairs.floor_energy > 0 ? 1 : 0;
    most_floor = std::max(most_floor, repairs.floor_energy);
    retried += repairs.retries > 0 ? 1 : 0;
  }
  fmt::print(
      "{} cases of {}: {} retried a step, and {} used the floor, for at most {:.1g} of the "
      "energy\n",
      count, GetParam(), retried, floored, most_floor);
}

TEST_P(Safeguards, ConserveMomentum) {
  const ExtremeState state{7, {24, 24, 1}};
  const std::string words = "time.max_steps=50" + cells_of(state) + scheme();
  const Result before(start(problem_of(state), words));
  const Result after = finish(start(problem_of(state), words));
  EXPECT_GT(after.repairs.cells, 0);
  for (int axis = 0; axis < 3; ++axis) {
    const auto momentum = [&](const State& q, const Position&) {
      return q.density * q.velocity[axis];
    };
    EXPECT_NEAR(after.mean(momentum), before.mean(momentum),
                1e-14 * std::sqrt(before.totals.energy));
  }
}

/// ExtremeState, mirrored about 0 along one axis as a wall would.
struct Mirrored {
  ExtremeState half;
  int axis;
  bool conducting;

  KOKKOS_FUNCTION State operator()(Position at) const {
    State q = half(at);
    if (at[axis] > 0) return q;
    q.velocity[axis] = -q.velocity[axis];
    q.magnetic[axis] = -q.magnetic[axis];
    if (!conducting) q.magnetic = -1.0 * q.magnetic;
    return q;
  }
};

TEST_P(Safeguards, AWallActsAsTheMirrorImageDoes) {
  for (int trial = 0; trial < 6; ++trial) {
    const Mirrored state{{static_cast<std::uint64_t>(trial), {8, 8, 8}}, trial % 3, trial < 3};
    const std::string words = "time.max_steps=20 mhd.cfl_number=0.9" + cells(8, 8, 8) + scheme();
    const char name = axis_names[state.axis];
    const Result half =
        finish(start(problem_of(state),
                     words + fmt::format("domain.periodic.{0}=false domain.boundary.{0}={1}", name,
                                         state.conducting ? "conducting" : "symmetry")));
    const Result whole =
        finish(start(problem_of(state), words + fmt::format("grid.{}_min=-1 grid.{}_size=16", name,
                                                            "ijk"[state.axis])));
    EXPECT_GT(half.repairs.cells, 0);
    const auto upper_half = [&](int c, int i, int j, int k) {
      Vec3<int> cell{i, j, k};
      cell[state.axis] += 8;
      return whole.value(c, cell.x, cell.y, cell.z);
    };
    EXPECT_EQ(largest_difference(half, upper_half), 0) << "trial " << trial;
    const auto lower_half = [&](int c, int i, int j, int k) {
      Vec3<int> cell{i, j, k};
      cell[state.axis] = 7 - cell[state.axis];
      return std::copysign(whole.value(c, cell.x, cell.y, cell.z), half.value(c, i, j, k));
    };
    EXPECT_EQ(largest_difference(half, lower_half), 0) << "trial " << trial;
  }
}

/// Cools the cell at x = 0.75, however cold it is.
struct Sink {
  KOKKOS_FUNCTION Heating<double> operator()(State /*q*/, Position at, double /*time*/) const {
    return {math::fabs(at.x - 0.75) < 0.01 ? -10.0 : 0.0};
  }
};

/// Heats the cell at x = 0.75 ever faster.
struct Furnace {
  KOKKOS_FUNCTION Heating<double> operator()(State q, Position at, double /*time*/) const {
    return {math::fabs(at.x - 0.75) < 0.01 ? q.density * q.specific_energy : 0.0};
  }
};

KMISO_GUARDED_SUITE(SafeguardsOnRanks);

TEST_P(SafeguardsOnRanks, ACollapsingStepEndsTheRunAndNamesItsCell) {
  const auto ending = [](const auto& source, const std::string& words) {
    Problem<double> problem = problem_of(Uniform{{.density = 1, .specific_energy = 1e-3}});
    problem.add_source("source", source);
    return message_of<RunError>([&] {
      finish(
          start(problem, "time.max_steps=100000" + words + cells(30) + scheme(), MPI_COMM_WORLD));
    });
  };
  EXPECT_THAT(ending(Sink{}, ""),
              testing::ContainsRegex("collapsed.*specific_energy is -.* in cell \\(22, 0, 0\\)"));
  EXPECT_THAT(ending(Furnace{}, " time.min_dt=0.5"),
              testing::ContainsRegex("collapsed.*the fastest is cell \\(22, 0, 0\\)"));
}

template <class Real>
void expect_same_bits(const std::string& words, Repairs& seen) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const ExtremeState state{seed, seed % 2 == 0 ? Vec3<int>{13, 12, 13} : Vec3<int>{23, 19, 1}};
    const std::string walls =
        seed < 3 ? "" : walled + "domain.boundary.x=conducting gravity.uniform=[1,-30,2]";
    const Repairs repairs = expect_same_bits_on_each_layout(
        problem_of<Real>(state),
        fmt::format("time.max_steps=12 {} {} {}", cells_of(state), words, walls));
    seen = {seen.cells + repairs.cells, seen.retries + repairs.retries,
            seen.floor_energy + repairs.floor_energy};
  }
}

TEST_P(SafeguardsOnRanks, TheLayoutChangesNoBit) {
  // Too long a step makes sure of retries.
  const std::string words = scheme() + "mhd.cfl_number=1.5 ";
  Repairs seen;
  expect_same_bits<double>(words, seen);
  expect_same_bits<float>(words, seen);
  EXPECT_GT(seen.cells, 0);
  EXPECT_GT(seen.retries, 0);
  EXPECT_GT(seen.floor_energy, 0);
}

}  // namespace
}  // namespace kmiso::test
