#include "kmiso/elliptic/level.hpp"

#include <climits>

#include "kmiso/core/error.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/elliptic/conjugate_gradients.hpp"

namespace kmiso::detail {
namespace {

/// Counts the interior cells before each place in a field's storage.
struct RowStarts {
  int* starts;
  std::int64_t origin;
  Vec3<std::int64_t> strides;  ///< Along the storage axes, as the next.
  Vec3<std::int64_t> cells;
  int entries;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t place) const {
    std::int64_t rest = place > origin ? place - origin : 0;
    std::int64_t before = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const std::int64_t index = simd::min(rest / strides[axis], cells[axis]);
      before = before * cells[axis] + index;
      rest = index < cells[axis] ? rest - index * strides[axis] : 0;
    }
    starts[place] = static_cast<int>(entries * before);
  }
};

struct Assembly {
  Vec3<const CellLinks*> links;
  Vec3<int> is_active;
  FieldSpan<const double> coefficients;
  FieldSpan<double> inverse_diagonal;
  std::int64_t origin;
  const int* row_starts;
  int* columns;
  double* values;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const std::int64_t row = origin + coefficients.offset(0, i, j, k);
    const double volume = links.x[i].width * links.y[j].width * links.z[k].width;
    const double own = coefficients(1, i, j, k);
    double diagonal = volume * coefficients(0, i, j, k);
    int entry = row_starts[row];
    KMISO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const CellLinks& link = links[axis][Vec3<int>{i, j, k}[axis]];
      for (int side = 0; side < 2 && is_active[axis] != 0; ++side) {
        const auto [x, y, z] = with_component<int>({i, j, k}, axis, link.neighbours[side]);
        const double other = coefficients(1, x, y, z);
        // The two half cells are resistances in series.
        const double resistance = link.width * other + link.beyond[side] * own;
        const double conductance = link.beyond[side] >= 0 && resistance > 0
                                       ? 2 * volume / link.width * (own * other / resistance)
                                       : 0;
        diagonal += conductance;
        columns[entry] = static_cast<int>(origin + coefficients.offset(0, x, y, z));
        values[entry++] = link.beyond[side] > 0 ? -conductance : 0;
      }
    }
    columns[entry] = static_cast<int>(row);
    values[entry] = diagonal;
    inverse_diagonal(0, i, j, k) = diagonal > 0 ? 1 / diagonal : 0;
  }
};

algebra::Matrix allocate_matrix(const ExecutionSpace& space, const Layout& layout) {
  const int entries = 1 + 2 * layout.dimensions();
  const std::int64_t rows = layout.component_stride();
  if (rows > INT_MAX / entries) {
    throw InputError(
        "a block has too many cells for the elliptic solver's 32-bit indices: use more ranks");
  }
  const auto named = Kokkos::view_alloc(space, std::string("kmiso::elliptic::matrix"));
  const std::size_t size = entries * layout.interior().size();
  algebra::Matrix matrix{decltype(matrix.row_starts)(named, rows + 1),
                         decltype(matrix.columns)(named, size), algebra::Vector(named, size)};
  RowStarts kernel{matrix.row_starts.data(), layout.origin(), {}, {}, entries};
  for (int order = 0; order < 3; ++order) {
    kernel.strides[order] = layout.stride(layout.axis_of(order));
    kernel.cells[order] = layout.cells(layout.axis_of(order));
  }
  launch("kmiso::elliptic::rows", FlatPolicy(space, 0, rows + 1), kernel);
  return matrix;
}

/// For a halo, which takes its neighbours from this and its sizes from a layout.
Decomposition neighbourhood(const LevelAxes& axes, int rank) {
  Grid grid;
  RankLayout blocks{};
  for (int axis = 0; axis < 3; ++axis) {
    blocks[axis] = axes[axis].blocks();
    grid.axes[axis] = {axes[axis].is_active ? 2 * blocks[axis] : 1, 0, 1, axes[axis].is_periodic};
  }
  return {grid, blocks, rank, 1};
}

}  // namespace

Layout layout_of(const LevelAxes& axes) {
  return {{axes[0].own_cells(), axes[1].own_cells(), axes[2].own_cells()},
          {axes[0].ghosts(), axes[1].ghosts(), axes[2].ghosts()},
          sizeof(double)};
}

Level::Level(const ExecutionSpace& space, const Communicator& ranks, const LevelAxes& axes,
             HaloPath path)
    : space_(space),
      axes_(axes),
      links_(space, [&](int axis) { return axes[axis].links(); }),
      coefficients_(make_vector("kmiso::elliptic::coefficients", space, layout_of(axes), 2)),
      inverse_diagonal_(make_vector("kmiso::elliptic::diagonal", space, layout())),
      matrix_(allocate_matrix(space, layout())),
      halo_(space, ranks, neighbourhood(axes, ranks.rank()), layout(), 2, path) {}

void Level::exchange(const Field<double>& field) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (axes_[axis].is_split()) halo_.exchange(field, axis);
  }
}

void Level::assemble() const {
  exchange(coefficients_);
  declare_traffic(static_cast<std::int64_t>(components(layout().dimensions()) * 8) *
                  layout().interior().size());
  for_each("kmiso::elliptic::assemble", space_, layout().interior(),
           Assembly{links(),
                    {layout().ghosts(0), layout().ghosts(1), layout().ghosts(2)},
                    coefficients_.const_span(),
                    inverse_diagonal_.span(),
                    layout().origin(),
                    matrix_.row_starts.data(),
                    matrix_.columns.data(),
                    matrix_.values.data()});
}

void Level::multiply(const Field<double>& from, const Field<double>& to) const {
  exchange(from);
  algebra::multiply(space_, matrix_, from.storage(), to.storage());
}

}  // namespace kmiso::detail
