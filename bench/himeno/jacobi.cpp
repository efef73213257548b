#include "jacobi.hpp"

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"

namespace himeno {
namespace {

using namespace kmiso;

constexpr int ghost_width = 1;
constexpr int depth = 8;  ///< Of a column. No block is thinner.
constexpr float relaxation = 0.8F;

// Kernels are launched from free functions: nvcc allows no lambda in a constructor.
void set_coefficients(const ExecutionSpace& space, const Field<float>& field) {
  using namespace coefficient;
  const FieldSpan<float> values = field.span();
  for_each(
      "himeno::coefficients", space, field.layout().interior(), count,
      KOKKOS_LAMBDA(int c, int i, int j, int k) {
        values(c, i, j, k) = c < cross || c == mask ? 1 : c == centre ? 1.0F / 6 : 0;
      });
}

/// The ghost cells at the domain's faces are the fixed outer layer.
void set_pressure(const ExecutionSpace& space, const Decomposition& block,
                  const Field<float>& field) {
  const Geometry geometry(block);
  const FieldSpan<float> values = field.span();
  const auto last = static_cast<float>(block.grid()[2].cells + 1);
  for_each(
      "himeno::pressure", space, field.layout().with_ghosts(), KOKKOS_LAMBDA(int i, int j, int k) {
        const auto point = static_cast<float>(geometry.global_index(i, j, k).z + 1);
        values(0, i, j, k) = point * point / (last * last);
      });
}

/// A small value class: its kernel gets a copy of it, so it holds spans and not fields.
struct Sweep {
  FieldSpan<const float> weights;
  FieldSpan<const float> pressure;
  FieldSpan<float> next;
  FieldSpan<float> squares;
  int planes;

  KOKKOS_FORCEINLINE_FUNCTION float residual(int i, int j, int k) const {
    using namespace coefficient;
    // simd::load promises that the kernel does not write there, so a GPU may load early and once.
    const auto w = [&](int c) { return simd::load<float>(&weights(c, i, j, k)); };
    const auto p = [&](int x, int y, int z) {
      return simd::load<float>(&pressure(0, i + x, j + y, k + z));
    };
    const float sum = w(upper) * p(1, 0, 0) + w(upper + 1) * p(0, 1, 0) +
                      w(upper + 2) * p(0, 0, 1) +
                      w(cross) * (p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0)) +
                      w(cross + 1) * (p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1)) +
                      w(cross + 2) * (p(1, 0, 1) - p(-1, 0, 1) - p(1, 0, -1) + p(-1, 0, -1)) +
                      w(lower) * p(-1, 0, 0) + w(lower + 1) * p(0, -1, 0) +
                      w(lower + 2) * p(0, 0, -1) + w(source);
    return (sum * w(centre) - p(0, 0, 0)) * w(mask);
  }

  /// Each work item takes a short column along z, whose cells share most of their neighbours.
  void run(const ExecutionSpace& space, const Box& columns) const {
    for_each(
        "himeno::sweep", space, columns, KOKKOS_CLASS_LAMBDA(int i, int j, int column) {
          // A column that would pass the last plane starts lower, and does not count cells twice.
          const int first = simd::min(column * depth, planes - depth);
          float changes[depth];
          float sum = 0;
          KMISO_UNROLL
          for (int n = 0; n < depth; ++n) changes[n] = residual(i, j, first + n);
          KMISO_UNROLL
          for (int n = 0; n < depth; ++n) {
            next(0, i, j, first + n) =
                simd::load<float>(&pressure(0, i, j, first + n)) + relaxation * changes[n];
            sum += first + n < column * depth ? 0 : changes[n] * changes[n];
          }
          squares(0, i, j, column) = sum;
        });
  }
};

double add_up(const ExecutionSpace& space, const Field<float>& field) {
  const FieldSpan<const float> values = field.const_span();
  return reduce<Kokkos::Sum<double>>(
      "himeno::residual", space, field.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, double& sum) { sum += values(0, i, j, k); });
}

Layout columns_of(const Layout& cells) {
  return {
      {cells.cells(0), cells.cells(1), (cells.cells(2) - 1) / depth + 1}, {0, 0, 0}, sizeof(float)};
}

}  // namespace

Grid grid_of(const std::array<int, 3>& points) {
  return {{{{points[0] - 2}, {points[1] - 2}, {points[2] - 2}}}};
}

Jacobi::Jacobi(const ExecutionSpace& space, const Communicator& ranks, const Grid& grid)
    : space_(space),
      ranks_(ranks),
      block_(grid, choose_rank_layout(grid, ranks.size(), depth), ranks.rank(), ghost_width),
      layout_(block_.cells(), block_.ghosts(), sizeof(float)),
      coefficients_("himeno::coefficients", space, layout_, coefficient::count),
      pressure_("himeno::pressure", space, layout_, 1),
      next_("himeno::next", space, layout_, 1),
      squares_("himeno::squares", space, columns_of(layout_), 1),
      halo_(space, ranks, block_, layout_, 1) {
  set_coefficients(space, coefficients_);
  set_pressure(space, block_, pressure_);
  set_pressure(space, block_, next_);
}

double Jacobi::iterate() {
  const Sweep sweep{coefficients_.const_span(), pressure_.const_span(), next_.span(),
                    squares_.span(), layout_.cells(2)};
  sweep.run(space_, squares_.layout().interior());
  std::array squares = {add_up(space_, squares_)};
  // Fields are handles, so this copies no cell.
  std::swap(pressure_, next_);
  halo_.exchange(pressure_);
  ranks_.sum(squares);
  return squares[0];
}

}  // namespace himeno
