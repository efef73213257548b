// Resistivity, and background fields.
#include <complex>

#include "support.hpp"

namespace kmiso::test {
namespace {

struct Ripple {
  KOKKOS_FUNCTION double operator()(const State& /*cell*/, Position at, double /*time*/) const {
    return 0.2 * (1 + 0.5 * math::sin(2 * pi * at.x) * math::cos(2 * pi * at.y));
  }
};

/// The figures are MISO's (ISEE, Nagoya University).
TEST(ResistivityReference, GivesMisosRun) {
  Problem<double> problem = problem_of(AllTerms{});
  problem.set_resistivity(Ripple{});
  const Result result =
      finish(start(problem, cells(16, 12, 10) +
                                fmt::format("mhd.scheme=miso time.max_steps=59 {0}ep=1.5 {0}fh=2 "
                                            "{0}cs_fac=0.9 {0}ca_fac=0.7 {0}vv_fac=0.5",
                                            "mhd.artificial_viscosity.")));
  EXPECT_NEAR(result.clock.time(), 0.200178747245, 1e-10);
  EXPECT_NEAR(result.totals.kinetic_energy, 0.127490707173, 1e-10);
  EXPECT_NEAR(result.totals.magnetic_energy, 0.026822524791, 1e-10);
  EXPECT_NEAR(result.cell(3, 5, 7).density, 0.821238511065, 1e-10);
  EXPECT_NEAR(result.cell(3, 5, 7).cleaning, -0.007864248456, 1e-10);
  EXPECT_NEAR(result.totals.energy, 1.775, 1e-14);
}

KMISO_SCHEME_SUITE(Resistivity);

/// With its defaults, the diffusion of MISO's scheme would add to the resistivity.
std::string sharp(const std::string& scheme) {
  return scheme == "miso" ? " mhd.artificial_viscosity.ep=2 mhd.artificial_viscosity.fh=2" : "";
}

struct Gaussian {
  double time;

  KOKKOS_FUNCTION State operator()(Position at) const {
    const double spread = time + 0.5;
    return {.density = 1,
            .magnetic = {0, 1e-6 * math::exp(-at.x * at.x / spread) / math::sqrt(pi * spread), 0},
            .specific_energy = 1.5};
  }
};

/// The bound on the order is Athena++'s.
TEST_P(Resistivity, SpreadsAGaussianAtSecondOrder) {
  const auto error = [](int count) {
    return finish(start(problem_of(Gaussian{0}),
                        scheme() + cells(count) + walled +
                            "grid.x_min=-6 grid.x_max=6 time.tend=2 mhd.resistivity.eta=0.25" +
                            sharp(GetParam())))
        .mean([](const State& q, Position at) {
          return std::abs(q.magnetic.y - Gaussian{2}(at).magnetic.y);
        });
  };
  EXPECT_GT(std::log2(error(256) / error(512)), 1.99);
}

struct Shear {
  int axis;
  double field;

  KOKKOS_FUNCTION State operator()(Position at) const {
    State cell{.density = 1, .specific_energy = 1.5};
    cell.magnetic[axis] = field * sqrt_four_pi;
    cell.velocity[(axis + 1) % 3] = 1e-3 * math::sin(2 * pi * at[axis]);
    return cell;
  }
};

/// The case and its bound are those of Idefix.
TEST_P(Resistivity, DampsAnAlfvenWave) {
  Simulation<double> simulation = start(
      problem_of(Shear{2, 1}),
      scheme() + cells(1, 1, 128) + "time.tend=10 mhd.resistivity.eta=0.05 " + sharp(GetParam()));
  const double rate = 0.98696;
  const double frequency = 6.20519;
  double excess = 0;
  for (int n = 1; n <= 20; ++n) {
    const double time = 0.5 * n;
    simulation.advance_to(time);
    const double speed = std::cos(frequency * time) + rate / frequency * std::sin(frequency * time);
    const double field = 2 * pi / frequency * std::sin(frequency * time);
    const double energy = Result(simulation).mean([](const State& q, Position) {
      return std::pow(q.velocity.x, 2) + std::pow(q.magnetic.x / sqrt_four_pi, 2);
    });
    excess +=
        std::abs(energy / (0.5e-6 * std::exp(-2 * rate * time) * (speed * speed + field * field)) -
                 1) /
        20;
  }
  EXPECT_LT(excess, 0.03);
}

struct Anomalous {
  KOKKOS_FUNCTION float operator()(const Primitive<float>& cell, Vec3<float> at, float time) const {
    return 0.1F * cell.density * (at.z + 1) + time;
  }
};

KMISO_SCHEME_SUITE(MagneticTermsOnRanks);

struct Dipole {
  KOKKOS_FUNCTION Vec3<double> operator()(Position at) const {
    const Position from = at - Position{0.4, 0.5, -0.6};
    const double squared = dot(from, from);
    return 3 / (squared * squared * math::sqrt(squared)) *
           Vec3<double>{3 * from.x * from.z, 3 * from.y * from.z, 3 * from.z * from.z - squared};
  }
};

struct AroundDipole {
  double amplitude;

  KOKKOS_FUNCTION State operator()(Position at) const {
    const State wavy = AllTerms{}(at);
    return {1, amplitude * wavy.velocity, Dipole{}(at) + amplitude * wavy.magnetic, 0.5};
  }
};

TEST_P(MagneticTermsOnRanks, GiveTheSameBitsOnEachLayoutAndAfterARestart) {
  Problem<float> problem = problem_of<float>(AroundDipole{0.1});
  problem.set_resistivity(Anomalous{});
  problem.set_background_field(Dipole{});
  const std::string words = scheme() + cells(13, 12, 14) + walled + "time.max_steps=4";
  expect_same_bits_on_each_layout(problem, words);
  expect_same_bits_after_restart(problem, words, 2);
}

struct Negative {
  KOKKOS_FUNCTION double operator()(const State& /*cell*/, Position at, double /*time*/) const {
    return 0.9 - at.x;
  }
};

TEST(ResistivityFailures, ANegativeOneIsRefused) {
  Problem<double> problem = problem_of(AllTerms{});
  problem.set_resistivity(Negative{});
  EXPECT_THAT(message_of<RunError>([&] { start(problem, cells(16)).step(); }),
              testing::HasSubstr("resistivity is negative"));
}

KMISO_SCHEME_SUITE(Background);

TEST_P(Background, ThatIsADipoleLeavesGasAtRest) {
  Problem<double> problem = problem_of(AroundDipole{0});
  problem.set_background_field(Dipole{});
  const Result result =
      finish(start(problem, scheme() + cells(9, 10, 11) + walled + "time.max_steps=10"));
  EXPECT_LT(
      largest_difference(result,
                         [&](int c, int i, int j, int k) {
                           return to_slots(AroundDipole{0}(result.geometry.centre(i, j, k)))[c];
                         }),
      1e-13);
}

struct Straight {
  Vec3<double> field;
  KOKKOS_FUNCTION Vec3<double> operator()(Position /*at*/) const { return field; }
};

TEST_P(Background, CarriesAnAlfvenWaveAtItsOwnSpeedAndConservesEnergy) {
  for (int axis = 0; axis < 3; ++axis) {
    Problem<double> problem = problem_of(Shear{axis, 10});
    problem.set_background_field(Straight{with_component<double>({}, axis, 10 * sqrt_four_pi)});
    Simulation<double> simulation =
        start(problem, scheme() + fmt::format("grid.{}_size=64 time.tend=0.13", "ijk"[axis]));
    const double energy = simulation.totals().energy;
    const Result result = finish(std::move(simulation));
    EXPECT_LT(result.mean([&](const State& q, Position at) {
      return std::abs(q.velocity[(axis + 1) % 3] -
                      Shear{axis, 10}(at).velocity[(axis + 1) % 3] * std::cos(2.6 * pi));
    }),
              6e-6);
    EXPECT_NEAR(result.totals.energy, energy, 1e-12);
  }
}

/// The whole field as one, and split, must converge to the same nonlinear flow.
TEST(BackgroundLimit, IsTheFlowOfTheWholeField) {
  const auto difference = [](int count) {
    const std::string words = cells(count, count) + "time.tend=0.05 problem.name=mhd2d_vortex";
    const Config config = configure_built_in(input_of(words));
    Problem<double> problem = make_built_in<double>(config);
    const Result whole = finish(Simulation<double>(config, problem, MPI_COMM_SELF));
    problem.set_background_field(Straight{{3, -2, 1}});
    const Result split = finish(Simulation<double>(config, problem, MPI_COMM_SELF));
    return largest_difference(split,
                              [&](int c, int i, int j, int k) { return whole.value(c, i, j, k); });
  };
  EXPECT_LT(difference(64), 0.3 * difference(32));
}

TEST(InnerSphere, RelaxesByTheTimeAndNotByTheStep) {
  const InnerSphere<double, Uniform> sphere{{1, 0, 0}, 2, 1, 3, {{.density = 5}}};
  const State start{.density = 1};
  EXPECT_EQ(sphere(start, {2.9, 0, 0}, 1e-9).density, 5);
  EXPECT_EQ(sphere(start, {1, 3.01, 0}, 1e9).density, 1);
  State cell = start;
  for (int step = 0; step < 10; ++step) cell = sphere(cell, {1, 0, 2.5}, 0.02);
  EXPECT_NEAR(cell.density, 5 - 4 * std::exp(-3 * 0.2), 1e-14);
}

TEST(InnerSphere, DragsNoHarderUnderTheBorisCorrection) {
  const InnerSphere<double, Uniform> sphere{{}, 2, 1, 3, {{.density = 1}}};
  const State start{.density = 1, .velocity = {1, 0, 1}};
  // The field makes the gas five times as heavy along x.
  const Vec3<double> velocity = sphere(start, {2.5, 0, 0}, 0.2, {0, 0, 2}).velocity;
  EXPECT_NEAR(velocity.x, std::exp(-3 * 0.2 / 5), 1e-14);
  EXPECT_NEAR(velocity.z, std::exp(-3 * 0.2), 1e-14);
  EXPECT_EQ(sphere(start, {1, 0, 0}, 0.2, {0, 0, 2}).velocity.x, 0);
}

}  // namespace
}  // namespace kmiso::test
