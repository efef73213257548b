#include "kmiso/core/grid.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "kmiso/core/error.hpp"

namespace kmiso {

GridAxis GridAxis::stretched(std::vector<double> faces, bool periodic) {
  if (faces.size() < 3) throw InputError("needs three faces or more");
  for (std::size_t n = 1; n < faces.size(); ++n) {
    // A thinner cell would have lost most digits of its width.
    const double least = 1e-12 * std::abs(faces[n]);
    if (faces[n] - faces[n - 1] > least && std::isnormal(faces[n] - faces[n - 1])) continue;
    throw InputError(
        fmt::format("must give faces that rise, but face {} is at {} and the next at {}", n - 1,
                    faces[n - 1], faces[n]));
  }
  GridAxis axis{static_cast<int>(faces.size()) - 1, faces.front(), faces.back(), periodic};
  axis.faces = std::make_shared<const std::vector<double>>(std::move(faces));
  return axis;
}

double GridAxis::least_width() const {
  double least = spacing();
  for (int cell = 0; cell < cells && is_stretched(); ++cell) least = std::min(least, width(cell));
  return least;
}

double GridAxis::face(int index) const {
  if (!is_stretched()) return lower + index * spacing();
  if (index >= 0 && index <= cells) return (*faces)[index];
  const int periods = periods_in(index, cells);
  const int within = index - periods * cells;
  const double way =
      periodic || periods % 2 == 0 ? (*faces)[within] - lower : upper - (*faces)[cells - within];
  return lower + periods * length() + way;
}

double GridAxis::width(int cell) const {
  if (!is_stretched()) return spacing();
  const int periods = periods_in(cell, cells);
  const int within = cell - periods * cells;
  const int image = periodic || periods % 2 == 0 ? within : cells - 1 - within;
  return (*faces)[image + 1] - (*faces)[image];
}

double GridAxis::centre(int cell) const {
  if (!is_stretched()) return (lower + upper) / 2 + (cell - (cells - 1) / 2.0) * spacing();
  // A quadrature of sixth order. Only a sudden jump in the widths meets the bound.
  const double shift =
      (11 * (width(cell + 2) - width(cell - 2)) - 82 * (width(cell + 1) - width(cell - 1))) / 1440;
  return (face(cell) + face(cell + 1)) / 2 + std::clamp(shift, -width(cell) / 4, width(cell) / 4);
}

int GridAxis::cell_at(double position) const {
  const double above = position + 1e-9 * least_width();
  const double cell =
      is_stretched()
          ? static_cast<double>(std::ranges::upper_bound(*faces, above) - faces->begin() - 1)
          : std::floor((above - lower) / spacing());
  return static_cast<int>(std::clamp(cell, 0.0, cells - 1.0));
}

std::int64_t Grid::cell_count() const {
  return std::int64_t{axes[0].cells} * axes[1].cells * axes[2].cells;
}

double Grid::cell_volume() const {
  return axes[0].spacing() * axes[1].spacing() * axes[2].spacing();
}

double Grid::smallest_spacing() const {
  double smallest = std::numeric_limits<double>::infinity();
  for (const GridAxis& axis : axes) {
    if (axis.active()) smallest = std::min(smallest, axis.least_width());
  }
  return smallest;
}

double Grid::inverse_square_spacing() const {
  double sum = 0;
  for (const GridAxis& axis : axes)
    sum += axis.active() ? 1 / (axis.least_width() * axis.least_width()) : 0;
  return sum;
}

}  // namespace kmiso
