#include "kmiso/core/loops.hpp"

#include <gtest/gtest.h>

#include "../cells.hpp"
#include "kmiso/core/field.hpp"
#include "kmiso/core/geometry.hpp"
#include "kmiso/core/noise.hpp"
#include "kmiso/core/sums.hpp"

namespace kmiso {
namespace {

void count_visits(const Field<double>& field, const Box& box) {
  const auto values = field.span();
  for_each(
      "count", ExecutionSpace(), box, field.components(),
      KOKKOS_LAMBDA(int c, int i, int j, int k) { values(c, i, j, k) += 1 + c; });
  for_each(
      "count", ExecutionSpace(), box,
      KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) += 10; });
}

TEST(Loops, VisitEachCellOfABoxOnce) {
  for (const std::array<int, 3> cells : {std::array{1500, 3, 2}, {3, 700, 2}, {2, 2, 2}}) {
    const Layout layout(cells, {2, 2, 2}, sizeof(double));
    const Field<double> field("visits", ExecutionSpace(), layout, 2);
    Kokkos::deep_copy(field.storage(), 0.0);
    const Box box = layout.with_ghosts().with(1, -1, cells[1]);
    count_visits(field, box);
    count_visits(field, box.with(0, 1, 1));
    const auto host = field.to_host(ExecutionSpace());
    test::visit_cells(layout.with_ghosts(), [&](int i, int j, int k) {
      const bool inside = j >= -1 && j < cells[1];
      ASSERT_EQ(host.span()(0, i, j, k), inside ? 11 : 0);
      ASSERT_EQ(host.span()(1, i, j, k), inside ? 2 : 0);
    });
  }
}

template <class Reducer>
double fold_negative_cells(const Box& box) {
  return reduce<Reducer>(
      "fold", ExecutionSpace(), box, KOKKOS_LAMBDA(int i, int, int, double& partial) {
        const double value = -1 - 0x1p-40 * i;
        partial = value > partial ? value : partial;
      });
}

TEST(Reductions, StartFromTheirIdentityAndKeepFullPrecision) {
  EXPECT_EQ(fold_negative_cells<Kokkos::Max<double>>({{3, 0, 0}, {2000, 3, 2}}), -1 - 3 * 0x1p-40);
}

double sum_with_cancellation(const Box& box) {
  return reduce<Kokkos::Sum<Sums<1>>>(
             "sum", ExecutionSpace(), box,
             KOKKOS_LAMBDA(int i, int, int, Sums<1>& partial) {
               partial.add(0, i == 0 ? 1e20 : i == 1000 ? -1e20 : 1);
             })
      .total(0);
}

TEST(Reductions, SumsKeepSmallTerms) {
  EXPECT_EQ(sum_with_cancellation({{0, 0, 0}, {1001, 4, 3}}), 999 * 12);
}

TEST(Geometry, GivesTheWidthsOfAStretchedBlock) {
  const Grid grid{{GridAxis::stretched({0, 1, 3, 7, 15}, false), {4, 0, 2}, {}}};
  const Decomposition upper(grid, {2, 1, 1}, 1, 2);
  const Geometry geometry(upper);
  EXPECT_DOUBLE_EQ(geometry.width(0, 1), 8);
  EXPECT_DOUBLE_EQ(geometry.width(1, 3), 0.5);
  EXPECT_DOUBLE_EQ(geometry.relative_volume(0, 0, 0), 4 / 3.75);
}

TEST(Fields, OffsetsHave64Bits) {
  const Layout layout({2000, 2000, 2000}, {2, 2, 2}, sizeof(float));
  const FieldSpan<float> span(nullptr, layout);
  EXPECT_GT(span.offset(0, 1999, 1999, 1999), std::int64_t{2000} * 2000 * 1999);
  EXPECT_GT(span.offset(8, 0, 0, 0), std::int64_t{8} * 2000 * 2000 * 2000);
}

TEST(Fields, TheFirstActiveAxisHasUnitStrideAndAlignedRows) {
  const Layout layout({1, 13, 7}, {0, 2, 2}, sizeof(double));
  EXPECT_EQ(layout.dimensions(), 2);
  EXPECT_EQ(layout.stride(1), 1);
  EXPECT_EQ(layout.stride(2) % 8, 0);
  EXPECT_EQ(layout.origin() % 8, 0);
}

TEST(Fields, ViewsShowTheInterior) {
  const Layout layout({4, 3, 2}, {2, 2, 2}, sizeof(double));
  const Field<double, Kokkos::HostSpace> field("field", ExecutionSpace(), layout, 2);
  field.span()(1, 3, 2, 1) = 7;
  EXPECT_EQ(field.view(1)(3, 2, 1), 7);
  EXPECT_EQ(field.view(1).size(), 24U);
}

TEST(Noise, IsUniformAndUncorrelated) {
  constexpr int count = 40 * 40 * 40;
  double mean = 0;
  double square = 0;
  double across_draws = 0;
  double across_cells = 0;
  test::visit_cells({{0, 0, 0}, {40, 40, 40}}, [&](int i, int j, int k) {
    const double value = Noise(5, {i, j, k}).uniform(0);
    mean += value / count;
    square += value * value / count;
    across_draws += value * Noise(5, {i, j, k}).uniform(1) / count;
    across_cells += value * Noise(5, {i + 1, j, k}).uniform(0) / count;
  });
  // Four standard deviations.
  EXPECT_NEAR(mean, 0, 0.0092);
  EXPECT_NEAR(square, 1.0 / 3, 0.0048);
  EXPECT_NEAR(across_draws, 0, 0.0053);
  EXPECT_NEAR(across_cells, 0, 0.0053);
}

}  // namespace
}  // namespace kmiso
