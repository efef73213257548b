#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

int longest_axis(const Grid& grid) {
  int longest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (grid[axis].cells > grid[longest].cells) longest = axis;
  }
  return longest;
}

/// `side` is the last letter of the keys.
template <bool Magnetic>
State read_side(const Config& config, int axis, char side) {
  const auto get = [&](const char* stem) {
    return config.get<double>(std::string("shock_tube.") + stem + side);
  };
  State state{.density = get("ro")};
  state.velocity[axis] = get("vv");
  state.specific_energy = read_gas(config).specific_energy(state.density, get("pr"));
  if (Magnetic) {
    state.magnetic[axis] = sqrt_four_pi * config.get<double>("shock_tube.bm");
    state.magnetic[(axis + 1) % 3] = sqrt_four_pi * get("bp");
    state.magnetic[(axis + 2) % 3] = sqrt_four_pi * get("bq");
    state.velocity[(axis + 1) % 3] = get("vp");
    state.velocity[(axis + 2) % 3] = get("vq");
  }
  return state;
}

template <class Real, bool Magnetic>
Problem<Real> make(const Config& config) {
  const Grid grid = read_grid(config);
  const int axis = longest_axis(grid);
  const double jump = config.has("shock_tube.position") ? config.get<double>("shock_tube.position")
                                                        : (grid[axis].lower + grid[axis].upper) / 2;
  const State left = read_side<Magnetic>(config, axis, 'l');
  const State right = read_side<Magnetic>(config, axis, 'r');
  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) { return at[axis] < jump ? left : right; });
  return problem;
}

}  // namespace

void add_shock_tubes(Catalogue& catalogue) {
  Schema keys = {
      positive("shock_tube.rol", "1", "Density on the left"),
      positive("shock_tube.prl", "1", "Pressure on the left"),
      any_number("shock_tube.vvl", "0", "Velocity along the tube on the left"),
      positive("shock_tube.ror", "0.125", "Density on the right"),
      positive("shock_tube.prr", "0.1", "Pressure on the right"),
      any_number("shock_tube.vvr", "0", "Velocity along the tube on the right"),
      Key::real("shock_tube.position", "Where the jump is. The default is the middle"),
  };
  catalogue.push_back({"hd1d_shock_tube", "Sod's shock tube, along the axis with the most cells",
                       keys, make<float, false>, make<double, false>});
  keys.push_back(any_number("shock_tube.bm", "0.75", "Field along the tube, in units of √(4π)"));
  keys.push_back(
      any_number("shock_tube.bpl", "1", "Field along the next axis on the left, likewise"));
  keys.push_back(any_number("shock_tube.bpr", "-1", "The same on the right"));
  for (const auto& [stem, meaning] : {std::pair{"bq", "Field along the third axis"},
                                      {"vp", "Velocity along the next axis"},
                                      {"vq", "Velocity along the third axis"}}) {
    const std::string name = std::string("shock_tube.") + stem;
    keys.push_back(any_number(name + "l", "0", meaning + std::string(" on the left")));
    keys.push_back(any_number(name + "r", "0", "The same on the right"));
  }
  catalogue.push_back({"mhd1d_shock_tube",
                       "The magnetic shock tube of Brio and Wu, along the axis with the most cells",
                       keys, make<float, true>, make<double, true>});
}

}  // namespace kmiso::problems
