// One axis of a level of the multigrid. It is defined on the whole grid, so the method does not
// depend on the ranks.
#pragma once

#include <array>
#include <vector>

#include "kmiso/core/decomposition.hpp"

namespace kmiso {

/// What is given on a face of the domain.
enum class Given { value, gradient };

namespace detail {

/// How a cell meets its two neighbours along an axis.
struct CellLinks {
  double width;
  int neighbours[2];  ///< The cell itself at a face of the domain.
  double beyond[2];  ///< The neighbour's width; 0 at a given value, and −1 where nothing crosses.
};

/// A value as a weighted sum along an axis of another level.
struct Taps {
  int count;
  int cells[4];
  double weights[4];
};

struct LevelAxis {
  std::vector<double> faces;
  std::vector<int> starts;  ///< Of each block, and the end of the last.
  int place;
  bool is_active;
  bool is_periodic;
  std::array<Given, 2> sides;
  /// Of a stretched axis, about that of its narrowest cells; else 0.
  double least_width;

  LevelAxis(const Decomposition& block, int axis, const std::array<Given, 2>& given);

  int cells() const { return static_cast<int>(faces.size()) - 1; }
  int own_cells() const { return starts[place + 1] - starts[place]; }
  int blocks() const { return static_cast<int>(starts.size()) - 1; }
  bool is_split() const { return blocks() > 1; }
  int thinnest_block() const;
  int ghosts() const;
  double spacing() const { return least_width > 0 ? least_width : faces.back() / cells(); }

  /// Pairs of cells merge, and belong to the owner of the lower one. An odd last cell stays alone,
  /// and so do those of a stretched axis that are wider than `limit`: they are coupled weakly.
  LevelAxis coarser(double limit) const;
  /// Neighbouring blocks merge, in the smallest groups that divide their number.
  LevelAxis gathered() const;

  /// For each own cell.
  std::vector<CellLinks> links() const;
  /// Linear interpolation from a level that is coarser, gathered, or the same.
  std::vector<Taps> interpolation_from(const LevelAxis& coarse) const;
  /// Its transpose.
  std::vector<Taps> restriction_from(const LevelAxis& fine) const;
  std::vector<Taps> means_from(const LevelAxis& fine) const;

 private:
  // These take global indices, which go on beyond the ends of a periodic axis.
  double face(int index) const;
  double width(int cell) const { return face(cell + 1) - face(cell); }
  double centre(int cell) const { return (face(cell) + face(cell + 1)) / 2; }
  bool has(int cell) const { return is_periodic || (cell >= 0 && cell < cells()); }
  int local(int cell) const;
  /// The cell that holds a cell of a finer level, or that begins one of a coarser level.
  int cell_at_start_of(int cell, const LevelAxis& other) const;
  /// Its `cells` are global.
  Taps parents(int cell, const LevelAxis& coarse) const;
};

}  // namespace detail
}  // namespace kmiso
