#include "kmiso/problems/catalogue.hpp"

#include <algorithm>

#include "kmiso/problems/built_in.hpp"

namespace kmiso {
namespace {

BuiltInProblem find_problem(const std::string& name) {
  const std::vector<BuiltInProblem> all = built_in_problems();
  return *std::ranges::find(all, name, &BuiltInProblem::name);
}

Schema keys_of_all_problems() {
  Schema keys;
  for (const BuiltInProblem& problem : built_in_problems()) {
    keys.insert(keys.end(), problem.keys.begin(), problem.keys.end());
  }
  return keys;
}

}  // namespace

std::vector<BuiltInProblem> built_in_problems() {
  using namespace problems;
  Catalogue catalogue;
  for (const auto add :
       {add_shock_tubes, add_kelvin_helmholtz, add_rayleigh_taylor, add_orszag_tang,
        add_alfven_wave, add_blast, add_linear_wave, add_smooth_vortices, add_shock_interactions,
        add_rotor, add_field_loop, add_atmosphere, add_from_file}) {
    add(catalogue);
  }
  return catalogue;
}

Key problem_name_key() {
  Key::Words names;
  for (const BuiltInProblem& problem : built_in_problems()) names.push_back(problem.name);
  return Key::choice("problem.name", names, "The built-in problem to run").required();
}

Config configure_built_in(const Input& input) {
  Schema keys = {problem_name_key()};
  // Without a valid name, any problem's keys pass, so that the error is about the name.
  Schema own = keys_of_all_problems();
  for (const Input::Entry& entry : input.entries()) {
    if (entry.name == keys[0].name() && keys[0].normalise(entry.items, entry.is_list)) {
      own = find_problem(entry.items[0]).keys;
    }
  }
  keys.insert(keys.end(), own.begin(), own.end());
  return configure(input, keys);
}

template <class Real>
Problem<Real> make_built_in(const Config& config) {
  const BuiltInProblem problem = find_problem(config.get<std::string>("problem.name"));
  if constexpr (std::is_same_v<Real, float>) {
    return problem.make_float(config);
  } else {
    return problem.make_double(config);
  }
}

template Problem<float> make_built_in(const Config&);
template Problem<double> make_built_in(const Config&);

}  // namespace kmiso
