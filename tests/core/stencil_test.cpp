#include "kmiso/core/stencil.hpp"

#include <gtest/gtest.h>

#include <random>

#include "../cells.hpp"
#include "kmiso/core/field.hpp"
#include "kmiso/core/host.hpp"

namespace kmiso {
namespace {

/// Constant along its axis, and along a pack.
KOKKOS_INLINE_FUNCTION int line_number(int axis, const Cell& cell) {
  return (axis == 1 ? 0 : cell.index[1]) + (axis == 2 ? 0 : cell.index[2]);
}

/// On u = Σ x_d³, both kinds give Σ (d + 1) · 36 x_d² over the axes that they run along. Faces add
/// a second component, with each term times its `line_number`.
template <Stencil Kind, int First, int Last>
struct Derivative {
  using Real = double;
  template <class T>
  using Point = Values<T, 1>;
  static constexpr Stencil stencil = Kind;
  static constexpr int reach = 2;
  static constexpr int components = Kind == Stencil::faces ? 2 : 1;
  static constexpr int first_axis = First;
  static constexpr int last_axis = Last;

  const double* input;
  double* output;

  KOKKOS_INLINE_FUNCTION void prefetch_point(std::int64_t /*offset*/) const {}
  KOKKOS_INLINE_FUNCTION void prefetch_finish(std::int64_t /*offset*/) const {}
  KOKKOS_INLINE_FUNCTION static double coefficient(int distance) { return distance == 1 ? 8 : -1; }

  template <class T, int Axis>
  KOKKOS_INLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    return {{simd::load<T>(input + offset)}};
  }

  template <class T, int Axis>
  KOKKOS_INLINE_FUNCTION Values<T, 2> face(const Values<Point<T>, 4>& u, const Cell& below) const {
    const T flux = 7 * (u[1][0] + u[2][0]) - (u[0][0] + u[3][0]);
    return {{flux, flux * simd::all<T>(line_number(Axis, below))}};
  }

  template <class T, int Axis>
  KOKKOS_INLINE_FUNCTION T weight(const Cell& /*cell*/) const {
    return simd::all<T>(Axis + 1);
  }

  template <class T>
  KOKKOS_INLINE_FUNCTION T finish(const Cell& cell, const Values<T, components>& sum) const {
    const T total = components == 1 ? sum[0] : sum[0] + sum[components - 1];
    simd::store(output + cell.offset, total);
    return total;
  }
};

template <Stencil Kind, int First, int Last>
void expect_exact_derivative(const Layout& layout) {
  const ExecutionSpace space;
  const Field<double> input("input", space, layout, 1);
  const Field<double> output("output", space, layout, 1);
  const auto cubes = input.to_host(space);
  test::visit_cells(layout.with_ghosts(), [&](double i, double j, double k) {
    cubes.span()(0, int(i), int(j), int(k)) = i * i * i + j * j * j + k * k * k;
  });
  Kokkos::deep_copy(input.storage(), cubes.storage());

  const Peak<double> peak(space);
  const Derivative<Kind, First, Last> kernel{input.origin(0), output.origin(0)};
  const int split = layout.dimensions() == 1 ? 0 : 1;
  for_each_stencil("derivative", space, layout, kernel, peak, {.first = split});
  if (split > 0) for_each_stencil("derivative", space, layout, kernel, peak, {.end = split});
  const auto result = output.to_host(space);
  double expected = 0;
  test::visit_cells(layout.interior(), [&](int i, int j, int k) {
    expected = 0;
    Cell cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell.index[axis] = Vec3<int>{i, j, k}[layout.axis_of(axis)];
    for (int axis = First; axis <= Last; ++axis) {
      const double x = cell.index[axis];
      expected +=
          (axis + 1) * 36 * x * x * (Kind == Stencil::faces ? 1 + line_number(axis, cell) : 1);
    }
    ASSERT_EQ(result.span()(0, i, j, k), expected) << i << ' ' << j << ' ' << k;
  });
  EXPECT_EQ(peak.take(space), expected) << "the last cell has the largest value";
  EXPECT_EQ(peak.take(space), 0);
}

template <int Last>
void expect_exact_derivatives(const Layout& layout) {
  expect_exact_derivative<Stencil::centred, 0, Last>(layout);
  expect_exact_derivative<Stencil::faces, 0, Last>(layout);
  expect_exact_derivative<Stencil::faces, Last, Last>(layout);
}

struct Halve {
  double* values;

  template <class T>
  KOKKOS_INLINE_FUNCTION T operator()(const Cell& cell) const {
    simd::store(values + cell.offset, simd::all<T>(std::numeric_limits<double>::min()) /
                                          simd::load<T>(values + cell.offset));
    return T{};
  }
};

TEST(Stencils, MakeNoSubnormalsOnX86AndLeaveTheCallersArithmeticAlone) {
  const ExecutionSpace space;
  const Field<double> field("field", space, Layout({8, 1, 1}, {2, 0, 0}, sizeof(double)), 1);
  Kokkos::deep_copy(field.storage(), 2);
  for_each_pack("halve", space, field.layout(), Halve{field.origin(0)}, Peak<double>(space));
  const volatile double least = std::numeric_limits<double>::min();
  EXPECT_GT(least / 2, 0);
  const bool flushes = !on_device && host::architecture() == "x86_64";
  EXPECT_EQ(field.to_host(space).span()(0, 3, 0, 0), flushes ? 0 : least / 2);
}

TEST(Stencils, AreExactOnRandomShapesAlongAnyAxes) {
  std::mt19937 random(1);
  for (unsigned trial = 0; trial < 42; ++trial) {
    std::array<int, 3> cells = {1, 1, 1};
    std::array<int, 3> ghosts = {};
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (((trial % 7 + 1) >> axis & 1U) == 0) continue;
      cells[axis] = 2 + static_cast<int>(random() % (trial % 3 == axis ? 600 : 20));
      ghosts[axis] = 2 + static_cast<int>(trial % 2);
    }
    SCOPED_TRACE(testing::PrintToString(cells));
    const Layout layout(cells, ghosts, sizeof(double));
    expect_exact_derivatives<0>(layout);
    if (layout.dimensions() > 1) expect_exact_derivatives<1>(layout);
    if (layout.dimensions() > 2) expect_exact_derivatives<2>(layout);
  }
}

}  // namespace
}  // namespace kmiso
