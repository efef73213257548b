#pragma once

#include "kmiso/program/compare/norms.hpp"

namespace kmiso::program {

struct Pattern {
  std::string name;
  std::string cause;
};

/// For files of one shape, which differ by more than their tolerances.
Pattern find_pattern(const StateFile& a, const StateFile& b, const std::vector<Norms>& norms);

std::optional<Pattern> find_shift(const StateFile& a, const StateFile& b,
                                  const std::vector<Norms>& all);

/// Also for files of different shapes.
std::optional<Pattern> find_transposition(const StateFile& a, const StateFile& b,
                                          const std::vector<Norms>& norms);

}  // namespace kmiso::program
