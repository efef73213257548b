// What must not change a result, and what a run must not change.
#include <random>

#include "support.hpp"

namespace kmiso::test {
namespace {

/// AllTerms with noise, so that the limiters work everywhere.
struct Rough {
  KOKKOS_FUNCTION State operator()(Position at, Noise noise) const {
    Slots<double> values = to_slots(AllTerms{}(at));
    for (int c = 0; c < slot::count; ++c) values[c] += 0.1 * noise.uniform(c);
    return to_primitive(values);
  }
};

template <class Real>
struct Stirring {
  KOKKOS_FUNCTION Force<Real> operator()(Primitive<Real> q, Vec3<Real> at, Real time) const {
    return {.force = q.density * Vec3<Real>{at.y, time, at.x * at.z + at.y}, .heat = at.x};
  }
};

template <class Real>
void expect_same_bits_when_stirred(const std::string& words) {
  Problem<Real> problem = problem_of<Real>(Rough{});
  problem.add_source("stirring", Stirring<Real>{});
  expect_same_bits_on_each_layout(problem, words);
}

KMISO_SCHEME_SUITE(InvarianceOnRanks);

TEST_P(InvarianceOnRanks, TheLayoutChangesNoBit) {
  const std::string walls = walled +
                            "domain.boundary.x=[fixed,outflow] domain.boundary.y=symmetry "
                            "domain.boundary.z=conducting gravity.uniform=[0.1,0.2,-0.3]";
  for (const std::string& size : {cells(37, 19, 13), cells(1, 29, 23), cells(301)}) {
    for (const std::string& boundaries : {std::string(), walls}) {
      const std::string words = scheme().append("time.max_steps=4").append(size).append(boundaries);
      expect_same_bits_when_stirred<double>(words);
      expect_same_bits_when_stirred<float>(words);
    }
  }
}

KMISO_SCHEME_SUITE(Invariance);

TEST_P(Invariance, ATubeIsTheSameAlongEachAxis) {
  const std::string tube =
      "problem.name=mhd1d_shock_tube shock_tube.vvl=0.2 time.max_steps=30" + walled + scheme();
  const Result along_x = finish(start(tube + cells(50)));
  EXPECT_EQ(Result(start(tube + cells(1, 50))).cell(0).velocity.y, 0.2);
  for (const int axis : {1, 2}) {
    const Result turned = finish(start(tube + (axis == 1 ? cells(1, 50) : cells(1, 1, 50))));
    const auto turned_back = [&](int c, int /*i*/, int j, int k) {
      const int first = c < slot::magnetic ? slot::velocity : slot::magnetic;
      const bool in_vector = c >= slot::velocity && c < slot::energy;
      return along_x.value(in_vector ? first + (c - first + 3 - axis) % 3 : c, j + k);
    };
    EXPECT_LT(largest_difference(turned, turned_back), 1e-13);
  }
}

/// AllTerms in the plane of x and y, seen with the axes in another order.
struct Relabelled {
  Vec3<int> order;

  KOKKOS_FUNCTION State operator()(Position at) const {
    const State plain = AllTerms{}({at[order.x], at[order.y], 0.3});
    State turned = plain;
    for (int axis = 0; axis < 3; ++axis) {
      turned.velocity[order[axis]] = plain.velocity[axis];
      turned.magnetic[order[axis]] = plain.magnetic[axis];
    }
    return turned;
  }
};

TEST_P(Invariance, APlaneIsTheSameAlongEachPairOfAxes) {
  const auto density_and_time = [&](Vec3<int> order, const std::string& words) {
    const Result result =
        finish(start(problem_of(Relabelled{order}), words + "time.max_steps=9" + scheme()));
    Vec3<int> cell;
    cell[order.x] = 5;
    cell[order.y] = 7;
    return std::pair(result.cell(cell.x, cell.y, cell.z).density, result.clock.time());
  };
  const auto plain = density_and_time({0, 1, 2}, cells(19, 11) + "gravity.uniform=[1,2,3] ");
  EXPECT_EQ(density_and_time({0, 2, 1}, cells(19, 1, 11) + "gravity.uniform=[1,3,2] "), plain);
  EXPECT_EQ(density_and_time({1, 2, 0}, cells(1, 19, 11) + "gravity.uniform=[3,1,2] "), plain);
}

TEST_P(Invariance, RandomPeriodicBoxesConserve) {
  std::mt19937 random(4);
  const auto size = [&] { return random() % 3 == 0 ? 1 : 5 + static_cast<int>(random() % 12); };
  const auto momentum = [](const Result<>& result) {
    return result.mean([](const State& q, const Position&) {
      return q.density * dot(q.velocity, {1, 2, 3});
    });
  };
  for (int trial = 0; trial < 20; ++trial) {
    const int ny = size();
    const std::string words = fmt::format("problem.seed={} time.max_steps=10", trial) +
                              cells(7 + trial, ny, size()) + scheme();
    const Result before(start(problem_of(Rough{}), words));
    const Result after = finish(start(problem_of(Rough{}), words));
    EXPECT_NEAR(after.totals.mass, before.totals.mass, 1e-14);
    EXPECT_NEAR(after.totals.energy, before.totals.energy, 1e-14);
    EXPECT_NEAR(momentum(after), momentum(before), 1e-14);
  }
}

/// AllTerms in units where a density is `scale` times larger.
struct Scaled {
  double scale;

  KOKKOS_FUNCTION State operator()(Position at) const {
    State q = AllTerms{}(at);
    q.density *= scale;
    q.magnetic = math::sqrt(scale) * q.magnetic;
    return q;
  }
};

TEST_P(Invariance, TheUnitOfDensityChangesNothing) {
  const std::string words = "time.max_steps=10" + cells(12, 10) + scheme();
  const Result plain = finish(start(problem_of(Scaled{1}), words));
  const Result thin = finish(start(problem_of(Scaled{0x1p-80}), words));
  EXPECT_NEAR(thin.cell(3, 4).density * 0x1p80, plain.cell(3, 4).density, 1e-14);
}

}  // namespace
}  // namespace kmiso::test
