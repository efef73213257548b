#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace kmiso {

inline constexpr std::array<char, 3> axis_names = {'x', 'y', 'z'};

struct GridAxis {
  int cells = 1;
  double lower = 0;
  double upper = 1;
  bool periodic = false;
  /// Of a stretched axis, from `lower` to `upper`.
  std::shared_ptr<const std::vector<double>> faces = nullptr;

  /// Throws InputError unless there are three or more faces, and they rise.
  static GridAxis stretched(std::vector<double> faces, bool periodic);

  /// Nothing varies along an axis of one cell.
  bool active() const { return cells > 1; }
  bool is_stretched() const { return faces != nullptr; }
  double length() const { return upper - lower; }
  /// The mean width of a cell.
  double spacing() const { return length() / cells; }
  double least_width() const;

  // Beyond the ends, these give periodic or mirror images.
  double face(int index) const;
  double width(int cell) const;
  /// The mean of the map from index to position over the cell. So the slope of the centres is the
  /// width, and differences of any order both keep that order and conserve.
  double centre(int cell) const;

  /// A position on a face, to within rounding, belongs to the cell above it.
  int cell_at(double position) const;
};

/// Rounded down.
inline int periods_in(int index, int period) {
  return (index - (index < 0 ? period - 1 : 0)) / period;
}

/// The first cell of block number `place`, where blocks differ by at most one cell.
inline std::int64_t block_start(std::int64_t cells, int blocks, int place) {
  return place * (cells / blocks) + std::min<std::int64_t>(place, cells % blocks);
}

/// The whole domain: a Cartesian grid along any choice of x, y and z.
struct Grid {
  std::array<GridAxis, 3> axes;

  const GridAxis& operator[](int axis) const { return axes[axis]; }
  bool is_stretched() const { return std::ranges::any_of(axes, &GridAxis::is_stretched); }
  std::int64_t cell_count() const;
  /// The mean volume of a cell.
  double cell_volume() const;
  /// The least width of a cell along an active axis.
  double smallest_spacing() const;
  /// The largest Σ 1/Δ² over the active axes, which limits the steps of diffusion.
  double inverse_square_spacing() const;
};

}  // namespace kmiso
