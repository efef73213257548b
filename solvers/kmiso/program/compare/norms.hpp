#pragma once

#include <cmath>

#include "kmiso/program/compare/state_file.hpp"

namespace kmiso::program {

/// How one field differs between two files.
struct Norms {
  std::string field;
  double mean = 0;
  double root_mean_square = 0;
  double largest = 0;  ///< Infinity if either file has a value that is not finite.
  Triple worst_cell{};
  std::array<double, 2> worst_values{};
  double magnitude = 0;  ///< The largest finite value in either file.
  double tolerance = 0;

  bool differs() const { return largest > tolerance; }
  bool tells_apart(double one, double other) const { return !(std::abs(one - other) <= tolerance); }
};

/// What rounding can explain, as a share of a field's scale.
double default_tolerance(const StateFile& a, const StateFile& b);

/// For the fields that both files have, which must be of one shape.
std::vector<Norms> measure(const StateFile& a, const StateFile& b, double relative_tolerance);

/// For files of different shapes: the magnitudes and tolerances of the first.
inline std::vector<Norms> tolerances_of(const StateFile& file, double relative_tolerance) {
  return measure(file, file, relative_tolerance);
}

}  // namespace kmiso::program
