#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace kmiso::detail {

inline constexpr int most_stages = 4;

/// Stage s turns the step's first state U and the results U₀, U₁ … of earlier stages into
///     U_s = U + Σ_r blend[r] (U_r − U) + share · Δt · (the rate of change of U_{s−1}).
struct RungeKuttaStage {
  double share;
  double time;         ///< Of its result, as a share of the step.
  double flux_weight;  ///< Of its input's fluxes in the whole step.
  int storage;         ///< The work field that takes its result.
  std::array<double, most_stages - 1> blend{};
};

struct RungeKutta {
  std::string_view name;
  int count;
  std::array<RungeKuttaStage, most_stages> stages;

  int work_fields() const { return stages[count - 1].storage + 1; }
};

inline const std::array<RungeKutta, 4> runge_kutta_methods = {{
    // MISO's: fourth order on linear problems, second order on others.
    {"low_storage",
     4,
     {{{1. / 4, 1. / 4, 0, 0}, {1. / 3, 1. / 3, 0, 1}, {0.5, 0.5, 0, 0}, {1, 1, 1, 1}}}},
    // The strong-stability-preserving methods of Shu & Osher (1988).
    {"rk2", 2, {{{1, 1, 0.5, 0}, {0.5, 1, 0.5, 1, {0.5}}}}},
    {"rk3",
     3,
     {{{1, 1, 1. / 6, 0}, {0.25, 0.5, 1. / 6, 1, {0.25}}, {2. / 3, 1, 2. / 3, 2, {0, 2. / 3}}}}},
    // The classical method.
    {"rk4",
     4,
     {{{0.5, 0.5, 1. / 6, 0},
       {0.5, 0.5, 1. / 3, 1},
       {1, 1, 1. / 3, 2},
       {1. / 6, 1, 1. / 6, 3, {1. / 3, 2. / 3, 1. / 3}}}}},
}};

inline const RungeKutta& runge_kutta(std::string_view name) {
  return *std::ranges::find(runge_kutta_methods, name, &RungeKutta::name);
}

}  // namespace kmiso::detail
