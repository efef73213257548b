#include <set>

#include "support.hpp"

namespace kmiso::test {
namespace {

const std::string box = cells(6, 5, 4) + walled;

TEST(Boundaries, MirrorsHaveTheirSignsAtEachFace) {
  for (int axis = 0; axis < 3; ++axis) {
    const int normal_flow = slot::velocity + axis;
    const std::map<std::string, std::set<int>> odd_slots = {
        {"outflow", {}},
        {"conducting", {normal_flow, slot::magnetic + axis}},
        {"symmetry",
         {normal_flow, slot::magnetic + (axis + 1) % 3, slot::magnetic + (axis + 2) % 3,
          slot::cleaning}}};
    for (const auto& [kind, odd] : odd_slots) {
      const Result result =
          finish(start(problem_of(AllTerms{}),
                       fmt::format("time.max_steps=1 {}={} {}", boundary_key(axis), kind, box)));
      const int count = result.box.extent(axis);
      for (const auto& [ghost, image] :
           {std::pair{-1, 0}, {-2, 1}, {count, count - 1}, {count + 1, count - 2}}) {
        // The other two indices lie in ghost cells too, so this checks corners.
        Vec3<int> outer{-1, -1, -1};
        Vec3<int> inner = outer;
        outer[axis] = ghost;
        inner[axis] = image;
        for (int c = 0; c < slot::count; ++c) {
          EXPECT_EQ(result.value(c, outer.x, outer.y, outer.z),
                    (odd.contains(c) ? -1 : 1) * result.value(c, inner.x, inner.y, inner.z))
              << kind << ", axis " << axis << ", " << field_names[c];
        }
      }
    }
  }
}

TEST(Boundaries, AFixedFaceKeepsTheInitialState) {
  const Result result = finish(
      start(problem_of(AllTerms{}), "time.max_steps=3 domain.boundary.y=[outflow,fixed]" + box));
  EXPECT_NEAR(result.cell(2, 6, 1).density, AllTerms{}(result.geometry.centre(2, 6, 1)).density,
              1e-15);
  EXPECT_EQ(result.cell(2, -1, 1).density, result.cell(2, 0, 1).density);
}

/// Supersonic inflow of gas whose density follows a wave.
struct Inflow {
  KOKKOS_FUNCTION State operator()(State image, Position at, double time) const {
    image.density = 1 + 0.1 * math::sin(2 * pi * (at.x - 1.5 * time));
    image.velocity = {1.5, 0, 0};
    image.specific_energy = 1 / image.density;
    return image;
  }
};

Problem<double> inflow_problem() {
  Problem<double> problem =
      problem_of(Uniform{{.density = 1, .velocity = {1.5, 0, 0}, .specific_energy = 1}});
  problem.set_boundary(Face::x_lower, Inflow{});
  return problem;
}

KMISO_SCHEME_SUITE(UsersBoundaries);

TEST_P(UsersBoundaries, SeePositionAndTime) {
  // A wrong position or time would leave an error of first order.
  const auto error = [](int count) {
    const Result result =
        finish(start(inflow_problem(), "time.tend=0.6" + cells(count) + walled + scheme()));
    // The other end, a mirror, disturbs the cells near it.
    return result.mean([](const State& q, const Position& at) {
      return at.x < 0.5 ? std::abs(q.density - Inflow{}(q, at, 0.6).density) : 0;
    });
  };
  EXPECT_LT(error(400) / error(200), 0.3);
}

TEST(Boundaries, TheConfigurationComesBeforeTheProblem) {
  const Result result = finish(
      start(inflow_problem(), "time.tend=0.1 domain.boundary.x=outflow" + cells(20) + walled));
  EXPECT_EQ(result.range(slot::density), std::pair(1.0, 1.0));
}

TEST(Boundaries, NoneIsIgnoredOnAPeriodicAxis) {
  EXPECT_THROW(start(inflow_problem(), cells(20)), InputError);
  EXPECT_THROW(start(problem_of(AllTerms{}), "domain.boundary.x=fixed" + cells(20)), InputError);
}

}  // namespace
}  // namespace kmiso::test
