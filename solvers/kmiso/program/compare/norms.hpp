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

/// What rounding can explain in a field, as a share of its scale.
double round_off(const StateFile& a, const StateFile& b, const std::string& field);

/// For the fields that both files have, which must be of one shape. The default is round-off.
std::vector<Norms> measure(const StateFile& a, const StateFile& b,
                           std::optional<double> relative_tolerance = {});

}  // namespace kmiso::program
