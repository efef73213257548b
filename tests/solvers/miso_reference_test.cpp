// The figures are those of MISO (ISEE, Nagoya University), April 2026, in double precision, with
// its minima and maxima corrected to double precision. MISO never shortens a step.
#include "support.hpp"

namespace kmiso::test {
namespace {

constexpr double tolerance = 1e-10;

std::string miso(int steps) { return fmt::format(" mhd.scheme=miso time.max_steps={} ", steps); }

std::string viscosity(double ep, double fh, double sound = 1, double alfven = 1, double flow = 1) {
  return fmt::format(" {0}ep={1} {0}fh={2} {0}cs_fac={3} {0}ca_fac={4} {0}vv_fac={5} ",
                     "mhd.artificial_viscosity.", ep, fh, sound, alfven, flow);
}

template <class Real>
void expect_row(const Result<Real>& result, double time, double kinetic, double magnetic,
                double bound = tolerance) {
  EXPECT_NEAR(result.clock.time(), time, bound);
  EXPECT_NEAR(result.totals.kinetic_energy, kinetic, bound);
  EXPECT_NEAR(result.totals.magnetic_energy, magnetic, bound);
}

template <class Real>
void expect_densities(const Result<Real>& result, double least, double most,
                      double bound = tolerance) {
  EXPECT_NEAR(result.range(slot::density).first, least, bound);
  EXPECT_NEAR(result.range(slot::density).second, most, bound);
}

const std::string vortex = "problem.name=mhd2d_vortex" + cells(64, 64);

TEST(MisoReference, VortexWithDefaults) {
  EXPECT_NEAR(finish(start(vortex + miso(1))).clock.time(), 0.0025072169750872415, 1e-17);
  const Result result = finish(start(vortex + miso(211)));
  expect_row(result, 0.502129064234, 0.191110191888, 0.232340192831);
  expect_densities(result, 0.473344024954, 1.930963161009);
  EXPECT_NEAR(result.totals.mass, 1, 1e-14);
  EXPECT_NEAR(result.totals.energy, 1.58, 1e-14);
}

TEST(MisoReference, VortexInFloat) {
  const Result result = finish(start<float>(vortex + miso(211)));
  expect_row(result, 0.502129064234, 0.191110191888, 0.232340192831, 2e-6);
  expect_densities(result, 0.473344024954, 1.930963161009, 2e-5);
}

TEST(MisoReference, VortexWithTheDemosParameters) {
  const Result result =
      finish(start(vortex + miso(107) + viscosity(1.5, 1, 0.8, 0.8, 0.8) + "mhd.cfl_number=1"));
  expect_row(result, 0.503694080141, 0.196643585727, 0.259073666626);
  expect_densities(result, 0.426572082540, 2.232126694846);
}

TEST(MisoReference, VortexWithACutLastStep) {
  // MISO raises the cleaning speed in that step, and kmiso does not.
  const Result result = finish(start(vortex + miso(1000) + "time.tend=0.5"));
  EXPECT_EQ(result.clock.steps(), 211);
  expect_row(result, 0.5, 0.192230422048, 0.232023417547, 1e-6);
  expect_densities(result, 0.476499532611, 1.930987147302, 1e-6);
}

TEST(MisoReference, Sod) {
  const Result result =
      finish(start("problem.name=hd1d_shock_tube eos.gm=1.4" + cells(128) + walled + miso(112)));
  expect_row(result, 0.200366926756, 0.071543937018, 0);
  EXPECT_NEAR(result.cell(64).density, 0.432377087056, tolerance);
  EXPECT_NEAR(result.range(slot::velocity).second, 0.955502732033, tolerance);
}

TEST(MisoReference, BrioWu) {
  const Result result =
      finish(start("problem.name=mhd1d_shock_tube eos.gm=2" + cells(512) + walled + miso(588)));
  expect_row(result, 0.100028114364, 0.128389445339, 0.662717304261);
  EXPECT_NEAR(result.cell(256).density, 0.689673501287, tolerance);
  EXPECT_NEAR(result.range(slot::velocity).second, 0.653672658018, tolerance);
}

const std::string all_terms = cells(16, 12, 10) + miso(20) + viscosity(1.5, 2, 0.9, 0.7, 0.5);

TEST(MisoReference, ThreeDimensions) {
  const Result result = finish(start(problem_of(AllTerms{}), all_terms));
  expect_row(result, 0.209317554576, 0.129318255099, 0.142166721630);
  EXPECT_NEAR(result.cell(3, 5, 7).density, 0.814817527799, tolerance);
  EXPECT_NEAR(result.cell(3, 5, 7).cleaning, -0.011035978616, tolerance);
  EXPECT_NEAR(result.totals.energy, 1.775, 1e-14);
}

/// Takes back the work of a unit gravity along -z, which MISO leaves out.
struct NoWork {
  KOKKOS_FUNCTION Heating<double> operator()(State q, Position /*at*/, double /*time*/) const {
    return {q.density * q.velocity.z};
  }
};

TEST(MisoReference, WallsAndGravity) {
  Problem<double> problem = problem_of(AllTerms{});
  problem.add_source("no_work", NoWork{});
  const Result result = finish(start(
      problem,
      all_terms + "domain.periodic.z=false domain.boundary.z=conducting gravity.uniform=[0,0,-1]"));
  expect_row(result, 0.206887468318, 0.131763441466, 0.135576259809);
  EXPECT_NEAR(result.cell(3, 5, 7).density, 0.825635029289, tolerance);
  EXPECT_NEAR(result.cell(3, 5, 7).cleaning, 0.146161186617, tolerance);
}

struct EntropyWave {
  KOKKOS_FUNCTION State operator()(Position at) const {
    const double density = 1 + 0.2 * math::sin(2 * pi * at.x);
    return {.density = density, .velocity = {1, 0, 0}, .specific_energy = 1.5 / density};
  }
};

TEST(MisoReference, OrderOfAccuracy) {
  const std::map<std::pair<int, int>, std::string> errors = {
      {{1, 32}, "1.163898e-02"},  {{1, 64}, "2.947584e-03"}, {{1, 128}, "7.026182e-04"},
      {{1, 256}, "1.629186e-04"}, {{2, 32}, "3.953516e-05"}, {{2, 64}, "2.476479e-06"},
      {{2, 128}, "1.548665e-07"}, {{2, 256}, "9.680512e-09"}};
  for (const auto& [run, printed] : errors) {
    const auto [steepness, count] = run;
    const Result result =
        finish(start(problem_of(EntropyWave{}), "time.tend=1 mhd.scheme=miso" + cells(count) +
                                                    viscosity(steepness, steepness)));
    const double error = result.mean([](const State& q, const Position& at) {
      return std::abs(q.density - EntropyWave{}(at).density);
    });
    if (error > 1e-8) {
      EXPECT_EQ(fmt::format("{:.6e}", error), printed);
    } else {
      // Here the seventh digit is round-off: in 80-bit arithmetic the method gives 9.680515e-09.
      EXPECT_NEAR(error, std::stod(printed), 5e-15);
    }
  }
}

}  // namespace
}  // namespace kmiso::test
