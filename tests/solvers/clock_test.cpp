#include <random>

#include "support.hpp"

namespace kmiso::test {
namespace {

std::vector<double> output_times(Clock clock, double stable_dt) {
  std::vector<double> times = {clock.time()};
  while (!clock.finished()) {
    clock.advance(clock.limit(stable_dt));
    if (clock.output_due()) times.push_back(clock.time());
  }
  return times;
}

TEST(Clock, EndsWithAnOutputAndNeverWithTwo) {
  EXPECT_EQ(output_times({0.2, {Schedule(0.15)}, {}}, 0.007), (std::vector{0.0, 0.15, 0.2}));
  EXPECT_EQ(output_times({0.9, {Schedule(0.3)}, {}}, 0.007), (std::vector{0.0, 0.3, 0.6, 0.9}));
  EXPECT_EQ(output_times({1, {Schedule(0.5)}, 3}, 0.25), (std::vector{0.0, 0.5, 0.75}));
}

TEST(Clock, DecimalIntervalsGiveDecimalTimes) {
  EXPECT_EQ(output_times({0.45, {Schedule(0.1)}, {}}, 1),
            (std::vector{0.0, 0.1, 0.2, 0.3, 0.4, 0.45}));
  EXPECT_EQ(Schedule(0.05, 0.1).after(0.1), 0.15);
}

TEST(Clock, SchedulesThatMeetShareAStep) {
  Clock clock(1, {Schedule(1.0 / 3), Schedule(1.0 / 21)}, {});
  while (!clock.finished()) {
    clock.advance(clock.limit(1));
    EXPECT_EQ(clock.output_due(0), clock.steps() % 7 == 0);
    EXPECT_TRUE(clock.output_due(1));
  }
  EXPECT_EQ(clock.steps(), 21);
}

TEST(Clock, LandsExactlyOnRandomSchedules) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> share(0.01, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const double end = std::pow(10, 30 * share(random) - 15);
    const double interval = end * share(random);
    const Clock clock(end, {Schedule(interval)}, {});
    const std::vector<double> times = output_times(clock, end * share(random) / 10);
    ASSERT_EQ(times.size(), clock.output_count());
    for (int n = 0; n + 1 < std::ssize(times); ++n) EXPECT_EQ(times[n], n * interval);
    EXPECT_EQ(times.back(), end);
  }
}

TEST(Clock, IsADoubleInAFloatRun) {
  Simulation<float> simulation = start(problem_of<float>(AllTerms{}), "time.tend=0.1" + cells(8));
  simulation.run();
  EXPECT_EQ(simulation.clock().time(), 0.1);
  Clock late(2e4, {Schedule(16384)}, {});
  late.advance(late.limit(1e9));
  late.advance(9e-4);
  EXPECT_NEAR(late.time(), 16384.0009, 1e-11);
}

/// B_x = sin 2πx, with nothing else to clean.
struct Divergent {
  KOKKOS_FUNCTION State operator()(Position at) const {
    return {
        .density = 1, .magnetic = {1e-6 * math::sin(2 * pi * at.x), 0, 0}, .specific_energy = 0.9};
  }
};

TEST(Clock, AShortenedStepKeepsTheCleaningSpeed) {
  // The sound speed is 1, so φ grows at the rate 0.8² ∇·B.
  const Result result =
      finish(start(problem_of(Divergent{}), "mhd.scheme=miso time.tend=1e-7" + cells(64)));
  const double divergence = 2e-6 * pi * std::cos(pi / 64);
  EXPECT_NEAR(result.cell(0).cleaning / (-1e-7 * divergence), 0.64, 1e-4);
}

}  // namespace
}  // namespace kmiso::test
