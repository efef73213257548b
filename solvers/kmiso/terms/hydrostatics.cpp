#include "kmiso/terms/hydrostatics.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "kmiso/core/error.hpp"

namespace kmiso::detail {
namespace {

/// A stencil reads a whole pack and its reach beyond either end.
constexpr int margin = Metric::margin;
/// Of the weight. More than truncation would be a fault of the column.
constexpr double most_imbalance = 0.05;
/// In a cell. Waves grow without end on a coarser grid.
constexpr double most_scale_heights = 0.5 + 1e-6;

void require_height(const Grid& grid) {
  if (grid[2].active() && !grid[2].periodic) return;
  throw InputError("gravity.hydrostatic needs an active z that is not periodic");
}

/// Rounds the column as a state is, and gives it the pressures that the scheme will find.
template <class Real>
void add_pressures(const ExecutionSpace& space, Column& column,
                   const typename Hydrostatics<Real>::FillPressure& fill_pressure) {
  const int count = static_cast<int>(column.size());
  const Field<Real> cells("kmiso::hydrostatic::column", space,
                          Layout({count, 1, 1}, {1, 0, 0}, sizeof(Real)), slot::count_with_gas);
  const auto given = cells.to_host(space);
  for (int n = 0; n < count; ++n) {
    column[n].density = given.span()(slot::density, n, 0, 0) = static_cast<Real>(column[n].density);
    column[n].specific_energy = given.span()(slot::energy, n, 0, 0) =
        static_cast<Real>(column[n].specific_energy);
  }
  Kokkos::deep_copy(space, cells.storage(), given.storage());
  fill_pressure(cells);
  const auto filled = cells.to_host(space);
  for (int n = 0; n < count; ++n) column[n].pressure = filled.span()(slot::pressure, n, 0, 0);
}

/// Between two cells, the pressure must fall at a rate between their weights.
void require_balance(const Column& column, int ghosts, double rounding) {
  for (const Layer& layer : column) {
    if (layer.density > 0 && layer.pressure > 0 &&
        std::isfinite(layer.density + layer.pressure + layer.gravity))
      continue;
    throw InputError(fmt::format(
        "the hydrostatic background has no finite, positive density and pressure at z = {:g}",
        layer.height));
  }
  for (std::size_t n = ghosts; n + 1 + ghosts < column.size(); ++n) {
    const Layer& below = column[n];
    const Layer& above = column[n + 1];
    if (std::abs(std::log(below.pressure / above.pressure)) > most_scale_heights) {
      throw InputError(
          fmt::format("gravity.hydrostatic needs two cells or more to a pressure scale height, and "
                      "has fewer at z = {:g}",
                      below.height));
    }
    const double fall = (below.pressure - above.pressure) / (above.height - below.height);
    const double least = std::min(below.density * below.gravity, above.density * above.gravity);
    const double most = std::max(below.density * below.gravity, above.density * above.gravity);
    const double slack = most_imbalance * std::max(most, -least) +
                         rounding * below.pressure / (above.height - below.height);
    if (fall >= least - slack && fall <= most + slack) continue;
    throw InputError(
        fmt::format("gravity.hydrostatic needs a background in balance, but above z = {:g} its "
                    "pressure falls by {:g} a unit of height, "
                    "and its density times its gravity toward -z is {:g}",
                    below.height, fall, below.density * below.gravity));
  }
}

template <class Real>
struct Stratify {
  GhostSlab slab;
  Balance<Real> balance;
  FieldSpan<Real> state;
  bool is_wall;
  bool is_upwind;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    using Table = Balance<Real>;
    const auto rise = [&](typename Table::Quantity quantity) {
      const Real* const inverses = balance.row(quantity, Table::inverse);
      return inverses[slab.mirror_sum - k] / inverses[k];
    };
    const Real denser = rise(Table::density);
    state(slot::density, i, j, k) *= denser;
    state(slot::energy, i, j, k) *= rise(Table::energy) / denser;
    // Nothing crosses a wall if central differences see an odd ρv, or a Riemann solver an odd v. An
    // open face must amplify neither.
    if (is_wall ? !is_upwind : denser > 1) state(slot::velocity + 2, i, j, k) /= denser;
  }
};

}  // namespace

Column sample_column(const Decomposition& block, const std::function<Layer(double)>& layer_at) {
  require_height(block.grid());
  const GridAxis& up = block.grid()[2];
  Column column;
  for (int cell = -block.ghosts()[2]; cell < up.cells + block.ghosts()[2]; ++cell) {
    column.push_back(layer_at(up.centre(cell)));
    column.back().height = up.centre(cell);
  }
  return column;
}

template <class Real>
Column first_column(const Site& site, const Field<Real>& state, bool has_ghosts, double gravity) {
  const Decomposition& block = site.block;
  Column column = sample_column(block, [](double /*height*/) { return Layer{}; });
  const int ghosts = block.ghosts()[2];
  const int first = has_ghosts && !block.neighbour(2, Side::lower) ? -ghosts : 0;
  const int end = block.cells()[2] + (has_ghosts && !block.neighbour(2, Side::upper) ? ghosts : 0);
  const Kokkos::View<double*, PinnedSpace> values("kmiso::hydrostatic::first_column",
                                                  2 * column.size());
  if (block.place()[0] == 0 && block.place()[1] == 0) {
    const auto cells = state.const_span();
    double* const own = &values(2 * (ghosts + block.offset()[2]));
    for_each(
        "kmiso::hydrostatic::first_column", site.space, {{0, 0, first}, {1, 1, end}}, 2,
        KOKKOS_LAMBDA(int c, int i, int j, int k) {
          own[2 * k + c] = cells(c == 0 ? slot::density : slot::energy, i, j, k);
        });
  }
  fence("kmiso::hydrostatic::before_mpi", site.space);
  site.ranks.sum({values.data(), values.size()});
  for (std::size_t n = 0; n < column.size(); ++n) {
    column[n].density = values(2 * n);
    column[n].specific_energy = values(2 * n + 1);
    column[n].gravity = gravity;
  }
  const auto extend = [&](const auto& ghost) {
    const double way = (ghost->height - ghost[-1].height) / (ghost[-1].height - ghost[-2].height);
    for (const auto quantity : {&Layer::density, &Layer::specific_energy}) {
      (*ghost).*quantity =
          ghost[-1].*quantity * std::pow(ghost[-1].*quantity / ghost[-2].*quantity, way);
    }
  };
  for (int left = ghosts; left > 0 && !has_ghosts; --left) {
    extend(column.end() - left);
    extend(column.rend() - left);
  }
  return column;
}

template <class Real>
Hydrostatics<Real>::Hydrostatics(const Site& site, const Layout& layout, Column column,
                                 const FillPressure& fill_pressure, bool is_upwind)
    : is_upwind_(is_upwind) {
  using Table = Balance<Real>;
  const int ghosts = layout.ghosts(2);
  add_pressures<Real>(site.space, column, fill_pressure);
  require_balance(column, ghosts, 16 * std::numeric_limits<Real>::epsilon());

  const auto layer = [&](int cell) {
    return column[std::clamp(cell + ghosts, 0, static_cast<int>(column.size()) - 1)];
  };
  const auto value = [&](int quantity, int cell) {
    const Layer own = layer(cell);
    return std::array{own.density, own.density * own.specific_energy, own.pressure}[quantity];
  };
  const auto mean_above = [&](int quantity, int cell) {
    return std::sqrt(value(quantity, cell)) * std::sqrt(value(quantity, cell + 1));
  };
  const auto pressure_above = [&](int cell) {
    const auto at = [&](int shift) { return layer(cell + shift).pressure; };
    return is_upwind ? mean_above(Table::pressure, cell)
                     : (7 * (at(0) + at(1)) - (at(-1) + at(2))) / 12;
  };
  const int pitch = layout.cells(2) + 2 * margin;
  std::vector<Real> tables;
  const auto add_row = [&](const auto& entry) {
    for (int n = 0; n < pitch; ++n)
      tables.push_back(static_cast<Real>(entry(site.block.offset()[2] - margin + n)));
  };
  for (int quantity = 0; quantity < Table::quantities; ++quantity) {
    add_row([&](int cell) { return 1 / value(quantity, cell); });
    add_row([&](int cell) { return mean_above(quantity, cell); });
    add_row([&](int cell) { return std::min(value(quantity, cell), value(quantity, cell + 1)); });
  }
  add_row([&](int cell) {
    return layer(cell).gravity + (pressure_above(cell) - pressure_above(cell - 1)) /
                                     (site.block.grid()[2].width(cell) * layer(cell).density);
  });
  tables_ = for_kernels("kmiso::hydrostatic", tables, site.space);
  balance_ = {tables_.data() + margin, pitch, layout.dimensions() - 1};
}

template <class Real>
void Hydrostatics<Real>::stratify(const BoundaryTask<Real>& task, bool is_wall) const {
  for_each("kmiso::boundary::stratify", task.space, task.slab.cells,
           Stratify<Real>{task.slab, balance_, task.state.span(), is_wall, is_upwind_});
}

template Column first_column(const Site&, const Field<float>&, bool, double);
template Column first_column(const Site&, const Field<double>&, bool, double);
template class Hydrostatics<float>;
template class Hydrostatics<double>;

}  // namespace kmiso::detail
