#include "support.hpp"

namespace kmiso::test {
namespace {

KMISO_SCHEME_SUITE(ExactSolutions);

TEST_P(ExactSolutions, SodsPlateaus) {
  const Result result = finish(start("problem.name=hd1d_shock_tube eos.gm=1.4 time.tend=0.2" +
                                     cells(400) + walled + scheme()));
  for (const auto& [i, density] : {std::pair{236, 0.426319}, {308, 0.265574}}) {
    const State q = result.cell(i);
    EXPECT_NEAR(q.density, density, 1e-3);
    EXPECT_NEAR(q.velocity.x, 0.927453, 1e-3);
    EXPECT_NEAR(0.4 * q.density * q.specific_energy, 0.303130, 1e-3);
  }
}

/// The mean error of B_z, in units with μ₀ = 1, a quarter of a period after the start.
double alfven_error(int count, const std::string& words) {
  const Result result =
      finish(start("problem.name=mhd3d_alfven_wave time.tend=0.25 grid.x_max=3 grid.y_max=1.5 "
                   "grid.z_max=1.5" +
                   cells(2 * count, count, count) + words));
  return result.mean([](const State& q, const Position& at) {
    const double phase = 2 * pi * ((at.x + 2 * at.y + 2 * at.z) / 3 - 0.25);
    const double exact = 2.0 / 3 + 0.1 * std::cos(phase) * std::sqrt(5.0) / 3;
    return std::abs(q.magnetic.z / sqrt_four_pi - exact);
  });
}

TEST(ExactSolution, TheObliqueAlfvenWaveConvergesAtFourthOrder) {
  const std::string words =
      "mhd.scheme=miso mhd.artificial_viscosity.ep=2 mhd.artificial_viscosity.fh=2";
  EXPECT_GT(std::log2(alfven_error(16, words) / alfven_error(32, words)), 3.8);
}

/// A simple sound wave at Mach 0.2: each value travels at its own speed, until t = 0.6.
struct SimpleWave {
  double time = 0;

  KOKKOS_FUNCTION State operator()(Position at) const {
    double flow = 0;
    for (int pass = 0; pass < 200; ++pass)
      flow = 0.2 * math::sin(2 * pi * (at.x - (1 + 4 * flow / 3) * time));
    const double sound = 1 + flow / 3;
    return {.density = sound * sound * sound,
            .velocity = {flow, 0, 0},
            .specific_energy = 0.9 * sound * sound};
  }
};

double simple_wave_order(const std::string& words) {
  const auto error = [&](int count) {
    const Result result =
        finish(start(problem_of(SimpleWave{}), words + " time.tend=0.2" + cells(count)));
    return result.mean([](const State& q, const Position& at) {
      return std::abs(q.density - SimpleWave{0.2}(at).density);
    });
  };
  return std::log2(error(256) / error(512));
}

TEST(ExactSolution, OnNonlinearFlowOnlyTheClassicalMethodIsOfFourthOrder) {
  EXPECT_NEAR(simple_wave_order("mhd.time_integrator=low_storage"), 2, 0.1);
  EXPECT_GT(simple_wave_order("mhd.time_integrator=rk4"), 3.8);
}

}  // namespace
}  // namespace kmiso::test
