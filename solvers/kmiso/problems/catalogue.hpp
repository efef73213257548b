// The problems that `problem.name` chooses from.
#pragma once

#include <string>
#include <vector>

#include "kmiso/core/config/config.hpp"
#include "kmiso/simulation/problem.hpp"

namespace kmiso {

struct BuiltInProblem {
  std::string name;
  std::string summary;
  Schema keys;
  Problem<float> (*make_float)(const Config&);
  Problem<double> (*make_double)(const Config&);
};

std::vector<BuiltInProblem> built_in_problems();

/// The key `problem.name`.
Key problem_name_key();

/// As `configure`, with the keys of the built-in problem that the input names.
Config configure_built_in(const Input& input);

/// The problem of a configuration from `configure_built_in`.
template <class Real>
Problem<Real> make_built_in(const Config& config);

}  // namespace kmiso
