#pragma once

#include <deque>

#include "kmiso/elliptic/level.hpp"

namespace kmiso::detail {

/// A symmetric V-cycle down to one cell. All ranks call its members together.
///
/// Interpolation weighs each coarse cell by its conductivity too, so it does not cut across a jump.
/// Only the axes with the thinnest cells are coarsened, so flat cells first become cubes. Blocks
/// that are too thin to coarsen merge with their neighbours, and each of those ranks takes the
/// whole merged block. So no rank holds more of a level as the ranks grow in number.
class Multigrid {
 public:
  Multigrid(const Site& site, const LevelAxes& finest, HaloPath path);

  static double bytes(const LevelAxes& finest);

  const Level& finest() const { return levels_.front(); }
  /// Takes up the coefficients of the finest level.
  void assemble() const;
  /// Approximates the solution for a right side.
  void cycle(const Field<double>& right_side, const Field<double>& solution) const;

 private:
  /// The way from a level to the next, and the vectors there.
  struct Descent {
    const Communicator* group;  ///< The ranks whose blocks merge here, if any do.
    AxisTables<Taps> interpolation;
    AxisTables<Taps> restriction;
    AxisTables<Taps> means;
    Field<double> conductivity;
    Field<double>
        norms;  ///< Of the weights of interpolation. This and the next are of the finer level.
    Field<double> product;
    Field<double> right_side;
    Field<double> solution;

    bool gathers() const { return group != nullptr; }
  };

  void smooth(std::size_t level, const Field<double>& right_side, const Field<double>& solution,
              bool starts_at_zero) const;
  void gather(std::size_t level, const Field<double>& part, const Field<double>& whole) const;

  Site site_;
  std::deque<Communicator> communicators_;
  std::deque<Level> levels_;
  std::vector<Descent> descents_;
  Kokkos::View<double*, PinnedSpace> gathered_;
};

}  // namespace kmiso::detail
