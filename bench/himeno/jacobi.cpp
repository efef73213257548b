#include "jacobi.hpp"

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"

namespace himeno {
namespace {

using namespace kmiso;

constexpr int ghost_width = 1;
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

  KOKKOS_FORCEINLINE_FUNCTION float residual(int i, int j, int k) const {
    using namespace coefficient;
    const auto w = [&](int c) { return weights(c, i, j, k); };
    const auto p = [&](int x, int y, int z) { return pressure(0, i + x, j + y, k + z); };
    const float sum = w(upper) * p(1, 0, 0) + w(upper + 1) * p(0, 1, 0) +
                      w(upper + 2) * p(0, 0, 1) +
                      w(cross) * (p(1, 1, 0) - p(1, -1, 0) - p(-1, 1, 0) + p(-1, -1, 0)) +
                      w(cross + 1) * (p(0, 1, 1) - p(0, -1, 1) - p(0, 1, -1) + p(0, -1, -1)) +
                      w(cross + 2) * (p(1, 0, 1) - p(-1, 0, 1) - p(1, 0, -1) + p(-1, 0, -1)) +
                      w(lower) * p(-1, 0, 0) + w(lower + 1) * p(0, -1, 0) +
                      w(lower + 2) * p(0, 0, -1) + w(source);
    return (sum * w(centre) - p(0, 0, 0)) * w(mask);
  }

  double run(const ExecutionSpace& space, const Box& cells) const {
    return reduce<Kokkos::Sum<double>>(
        "himeno::sweep", space, cells, KOKKOS_CLASS_LAMBDA(int i, int j, int k, double& squares) {
          const float change = residual(i, j, k);
          next(0, i, j, k) = pressure(0, i, j, k) + relaxation * change;
          squares += change * change;
        });
  }
};

}  // namespace

Grid grid_of(const std::array<int, 3>& points) {
  return {{{{points[0] - 2}, {points[1] - 2}, {points[2] - 2}}}};
}

Jacobi::Jacobi(const ExecutionSpace& space, const Communicator& ranks, const Grid& grid)
    : space_(space),
      ranks_(ranks),
      block_(grid, choose_rank_layout(grid, ranks.size(), ghost_width), ranks.rank(), ghost_width),
      layout_(block_.cells(), block_.ghosts(), sizeof(float)),
      coefficients_("himeno::coefficients", space, layout_, coefficient::count),
      pressure_("himeno::pressure", space, layout_, 1),
      next_("himeno::next", space, layout_, 1),
      halo_(space, ranks, block_, layout_, 1) {
  set_coefficients(space, coefficients_);
  set_pressure(space, block_, pressure_);
  set_pressure(space, block_, next_);
}

double Jacobi::iterate() {
  const Sweep sweep{coefficients_.const_span(), pressure_.const_span(), next_.span()};
  std::array squares = {sweep.run(space_, layout_.interior())};
  // Fields are handles, so this copies no cell.
  std::swap(pressure_, next_);
  halo_.exchange(pressure_);
  ranks_.sum(squares);
  return squares[0];
}

}  // namespace himeno
