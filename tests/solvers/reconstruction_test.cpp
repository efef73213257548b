#include "kmiso/schemes/godunov/reconstruction.hpp"

#include <gtest/gtest.h>

#include <random>

namespace kmiso {
namespace {

/// As Borges et al. (2008) state it, with no ε.
long double published_weno_z(const std::array<long double, 5>& u) {
  const auto smoothness = [](long double curvature, long double slope) {
    return 13 * curvature * curvature / 12 + slope * slope / 4;
  };
  const std::array beta = {smoothness(u[0] - 2 * u[1] + u[2], u[0] - 4 * u[1] + 3 * u[2]),
                           smoothness(u[1] - 2 * u[2] + u[3], u[1] - u[3]),
                           smoothness(u[2] - 2 * u[3] + u[4], 3 * u[2] - 4 * u[3] + u[4])};
  const std::array candidates = {(2 * u[0] - 7 * u[1] + 11 * u[2]) / 6,
                                 (-u[1] + 5 * u[2] + 2 * u[3]) / 6,
                                 (2 * u[2] + 5 * u[3] - u[4]) / 6};
  const std::array ideal = {0.1L, 0.6L, 0.3L};
  long double sum = 0;
  long double weights = 0;
  for (int k = 0; k < 3; ++k) {
    const long double alpha = ideal[k] * (1 + std::abs(beta[0] - beta[2]) / beta[k]);
    sum += alpha * candidates[k];
    weights += alpha;
  }
  return sum / weights;
}

template <class Real>
void expect_published_values(Real scale, double tolerance) {
  std::mt19937 random(5);
  std::uniform_real_distribution<Real> draw(-1, 1);
  for (int trial = 0; trial < 1000; ++trial) {
    Values<Real, 5> u;
    std::array<long double, 5> same{};
    for (int n = 0; n < 5; ++n) same[n] = u[n] = scale * draw(random);
    ASSERT_NEAR(detail::WenoZ::face_value(u) / scale, published_weno_z(same) / scale, tolerance);
  }
}

TEST(WenoZ, GivesThePublishedValuesAtAnyScale) {
  for (const double scale : {1e-200, 1.0, 1e200}) expect_published_values(scale, 1e-13);
  for (const float scale : {1e-30F, 1.0F, 1e30F}) expect_published_values(scale, 1e-5);
}

TEST(WenoZ, KeepsTheLevelOnEitherSideOfAStep) {
  for (int step = 0; step < 5; ++step) {
    Values<float, 5> u;
    for (int n = 0; n < 5; ++n) u[n] = n < step ? 1 : 2;
    EXPECT_NEAR(detail::WenoZ::face_value(u), u[2], 1e-6) << step;
  }
}

}  // namespace
}  // namespace kmiso
