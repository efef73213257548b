#include <gtest/gtest.h>

#include <vector>

#include "../cells.hpp"
#include "himeno/jacobi.hpp"
#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/noise.hpp"

namespace kmiso::test {
namespace {

/// With `is_random`, each term of the stencil counts; the standard cross terms are zero.
KOKKOS_INLINE_FUNCTION float weight(bool is_random, int c, const Vec3<int>& point) {
  const float standard = c < 6 || c == 11 ? 1 : c == 9 ? 1.0F / 6 : 0;
  return standard + (is_random ? 0.05F * static_cast<float>(Noise(1, point).uniform(c)) : 0);
}

double plain_residual(const std::array<int, 3>& points, bool is_random, int iterations) {
  const Box all{{0, 0, 0}, {points[0], points[1], points[2]}};
  std::vector<float> pressure(all.size());
  visit_cells(all, [&](int i, int j, int k) {
    pressure[all.position(i, j, k)] =
        static_cast<float>(k * k) / static_cast<float>((points[2] - 1) * (points[2] - 1));
  });
  double squares = 0;
  for (int n = 0; n < iterations; ++n) {
    const std::vector<float> old = pressure;
    squares = 0;
    visit_cells(
        {{1, 1, 1}, {points[0] - 1, points[1] - 1, points[2] - 1}}, [&](int i, int j, int k) {
          const auto w = [&](int c) { return double{weight(is_random, c, {i - 1, j - 1, k - 1})}; };
          const auto p = [&](Vec3<int> step) {
            return old[all.position(i + step.x, j + step.y, k + step.z)];
          };
          double sum = w(10);
          for (int axis = 0; axis < 3; ++axis) {
            Vec3<int> one;
            Vec3<int> two;
            one[axis] = two[(axis + 1) % 3] = 1;
            sum += w(axis) * p(one) + w(3 + axis) * p(-1 * one);
            sum += w(6 + axis) *
                   (double{p(one + two)} - p(one - two) - p(two - one) + p(-1 * (one + two)));
          }
          const double residual = (sum * w(9) - p({})) * w(11);
          squares += residual * residual;
          pressure[all.position(i, j, k)] = static_cast<float>(p({}) + 0.8 * residual);
        });
  }
  return squares;
}

void randomise(const himeno::Jacobi& jacobi) {
  const Geometry geometry(jacobi.block());
  const auto values = jacobi.coefficients().span();
  for_each(
      "randomise", ExecutionSpace(), jacobi.coefficients().layout().interior(),
      himeno::coefficient::count, KOKKOS_LAMBDA(int c, int i, int j, int k) {
        values(c, i, j, k) = weight(true, c, geometry.global_index(i, j, k));
      });
}

TEST(HimenoOnRanks, MatchesAPlainLoop) {
  const Communicator ranks(MPI_COMM_WORLD);
  for (const bool is_random : {false, true}) {
    const std::array points = is_random ? std::array{19, 27, 29} : himeno::sizes[0].points;
    himeno::Jacobi jacobi(ExecutionSpace(), ranks, himeno::grid_of(points));
    if (is_random) randomise(jacobi);
    double residual = 0;
    for (int n = 0; n < 10; ++n) residual = jacobi.iterate();
    // A standard residual is a thousandth of the pressure, so it has four digits in float.
    EXPECT_NEAR(residual / plain_residual(points, is_random, 10), 1, is_random ? 1e-5 : 3e-4);
  }
}

}  // namespace
}  // namespace kmiso::test
