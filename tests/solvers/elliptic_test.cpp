#include <random>

#include "support.hpp"

namespace kmiso::test {
namespace {

struct Rig {
  Rig(const Grid& grid, const EllipticSettings& settings, const RankLayout& layout, MPI_Comm comm)
      : ranks(comm),
        block(grid, layout, ranks.rank(), 1),
        geometry(block),
        solver({space, ranks, block}, settings) {}
  explicit Rig(const Grid& grid, const EllipticSettings& settings = {})
      : Rig(grid, settings, {1, 1, 1}, MPI_COMM_SELF) {}

  /// The largest difference between the solution and expected(position).
  template <class Expected>
  double error(const Expected& expected) const {
    const auto host = solver.solution().to_host(space);
    double largest = 0;
    visit_cells(host.layout().interior(), [&](int i, int j, int k) {
      const double difference =
          std::abs(host.span()(0, i, j, k) - expected(geometry.centre(i, j, k)));
      largest = difference <= largest ? largest : difference;
    });
    return ranks.max(largest);
  }

  ExecutionSpace space;
  Communicator ranks;
  Decomposition block;
  Geometry geometry;
  EllipticSolver solver;
};

/// Turns a function of the position into one of the cell, or of a face of it.
template <class Function>
struct OfCell {
  Function function;
  Geometry geometry;
  Position shift;

  KOKKOS_FUNCTION auto operator()(int i, int j, int k) const {
    return function(geometry.centre(i, j, k) + shift);
  }
};

template <class Function>
OfCell<Function> of_cell(const Rig& rig, const Function& function, Position shift = {}) {
  return {function, rig.geometry, shift};
}

Position to_face(const Grid& grid, int face) {
  const GridAxis& along = grid[face / 2];
  return with_component<double>(
      {}, face / 2,
      face % 2 == 0 ? along.lower - along.centre(0) : along.upper - along.centre(along.cells - 1));
}

Grid cube(int cells, double lower, double upper, bool periodic) {
  const GridAxis axis{cells, lower, upper, periodic};
  return {{axis, axis, axis}};
}

struct Waves {
  double mean;
  KOKKOS_FUNCTION double operator()(Position at) const {
    return mean + math::sin(2 * pi * at.x) * math::sin(2 * pi * at.y) * math::sin(2 * pi * at.z);
  }
};

/// The bounds on the iterations at 64³ are AthenaK's.
TEST(Elliptic, GivesTheExactDiscreteSolutionOfAPeriodicBox) {
  for (const int count : {16, 32, 64}) {
    Rig rig(cube(count, 0, 1, true));
    rig.solver.set_source(of_cell(rig, Waves{2}));
    const auto [iterations, residual] = rig.solver.solve();
    const double factor = std::pow(pi / count / std::sin(pi / count), 2) / (12 * pi * pi);
    EXPECT_LT(rig.error([&](Position at) { return factor * Waves{0}(at); }), 1e-9 * factor);
    EXPECT_LE(iterations, 10);
    EXPECT_LE(std::pow(residual, 1.0 / iterations), 0.07);
  }
}

struct Plummer {
  bool is_density;
  KOKKOS_FUNCTION double operator()(Position at) const {
    return is_density ? 3 * math::pow(1 + dot(at, at), -2.5) : 1 / math::sqrt(1 + dot(at, at));
  }
};

TEST(Elliptic, ConvergesOnPlummersSphereAtSecondOrder) {
  const auto error = [](int count, double ratio) {
    const GridAxis axis = sinh_axis({count, -3, 3}, ratio, 0);
    Rig rig(Grid{{axis, axis, axis}});
    rig.solver.set_source(of_cell(rig, Plummer{true}));
    for (int face = 0; face < 6; ++face) {
      rig.solver.set_boundary(face / 2, static_cast<Side>(face % 2),
                              of_cell(rig, Plummer{false}, to_face(rig.block.grid(), face)));
    }
    EXPECT_LE(rig.solver.solve().iterations, 10);
    return rig.error(Plummer{false});
  };
  for (const double ratio : {1, 4}) EXPECT_LT(error(48, ratio), 0.27 * error(24, ratio));
}

/// u = exp(x + 2z), with k = 1 + x² and a = z.
struct Manufactured {
  enum Part { solution, source, slope_down_x, slope_up_z } part;

  KOKKOS_FUNCTION double operator()(Position at) const {
    const double factors[] = {1, at.z - 5 * (1 + at.x * at.x) - 2 * at.x, -1, 2};
    return factors[part] * math::exp(at.x + 2 * at.z);
  }
};

struct Varying {
  KOKKOS_FUNCTION EllipticCoefficients operator()(Position at) const {
    return {at.z, 1 + at.x * at.x};
  }
};

TEST(Elliptic, IsOfSecondOrderWithVaryingCoefficientsAndMixedFaces) {
  const auto error = [](int count) {
    const Grid grid{{{{count, 0, 1, false}, {}, {count + count / 2, 0, 1, false}}}};
    Rig rig(grid,
            {{{{Given::gradient, Given::value}, {}, {Given::value, Given::gradient}}}, 1e-12});
    rig.solver.set_coefficients(of_cell(rig, Varying{}));
    rig.solver.set_source(of_cell(rig, Manufactured{Manufactured::source}));
    for (const auto& [face, part] : {std::pair(0, Manufactured::slope_down_x),
                                     {1, Manufactured::solution},
                                     {4, Manufactured::solution},
                                     {5, Manufactured::slope_up_z}}) {
      rig.solver.set_boundary(face / 2, static_cast<Side>(face % 2),
                              of_cell(rig, Manufactured{part}, to_face(grid, face)));
    }
    rig.solver.solve();
    return rig.error(Manufactured{Manufactured::solution});
  };
  EXPECT_LT(error(128), 0.27 * error(64));
}

/// An eigenvector of the discrete operator, which meets each face's condition with zero.
struct Mode {
  Vec3<double> wave_numbers;
  Vec3<double> phases;

  KOKKOS_FUNCTION double operator()(Position at) const {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis)
      product *= math::cos(wave_numbers[axis] * at[axis] + phases[axis]);
    return product;
  }
};

struct Absorbing {
  double absorption;
  KOKKOS_FUNCTION EllipticCoefficients operator()(Position /*at*/) const { return {absorption, 1}; }
};

struct Rough {
  Geometry geometry;
  KOKKOS_FUNCTION double operator()(int i, int j, int k) const {
    return Noise(1, geometry.global_index(i, j, k)).uniform(0);
  }
};

TEST(EllipticOnRanks, TakesTheSameFewIterationsOnOddAndFlatGrids) {
  std::mt19937 random(11);
  const int rank_count = Communicator(MPI_COMM_WORLD).size();
  for (int trial = 0; trial < (rank_count == 1 ? 60 : 8); ++trial) {
    Grid grid;
    EllipticSettings settings{.tolerance = 1e-8};
    Mode mode;
    const double absorption = trial % 3 == 0 ? 5 : 0;
    double eigenvalue = absorption;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != trial % 3 && random() % 4 == 0) continue;
      const GridAxis along = grid.axes[axis] = {4 + static_cast<int>(random() % 30), 0,
                                                std::pow(0.3, random() % 4), random() % 3 == 0};
      const auto sides = settings.sides[axis] = {static_cast<Given>(random() % 2),
                                                 static_cast<Given>(random() % 2)};
      const double turns = along.periodic ? 1 : sides[0] == sides[1] ? 0.5 : 0.25;
      mode.wave_numbers[axis] = 2 * pi * turns / along.length();
      mode.phases[axis] = along.periodic ? 1 : sides[0] == Given::value ? pi / 2 : 0;
      eigenvalue += std::pow(2 * std::sin(pi * turns / along.cells) / along.spacing(), 2);
    }
    const auto iterations = [&](const RankLayout& layout, MPI_Comm comm) {
      Rig rig(grid, settings, layout, comm);
      rig.solver.set_coefficients(of_cell(rig, Absorbing{absorption}));
      rig.solver.set_source(of_cell(rig, mode));
      rig.solver.solve(1e-12);
      EXPECT_LT(rig.error([&](Position at) { return mode(at) / eigenvalue; }) * eigenvalue, 1e-8)
          << trial;
      rig.solver.set_source(Rough{rig.geometry});
      rig.solver.clear_solution();
      return rig.solver.solve();
    };
    const SolveReport alone = iterations({1, 1, 1}, MPI_COMM_SELF);
    EXPECT_LE(alone.iterations, 12) << trial;
    for (const RankLayout& layout : all_rank_layouts(grid, rank_count)) {
      const SolveReport shared = iterations(layout, MPI_COMM_WORLD);
      EXPECT_EQ(shared.iterations, alone.iterations) << trial;
      EXPECT_NEAR(shared.residual, alone.residual, 1e-3 * alone.residual + 1e-13) << trial;
    }
  }
}

struct Speckles {
  KOKKOS_FUNCTION double operator()(Position at) const { return math::sin(1e3 * dot(at, at)); }
};

TEST(EllipticOnRanks, TakesFewIterationsHoweverTheAxesAreStretched) {
  std::mt19937 random(3);
  const int ranks = Communicator(MPI_COMM_WORLD).size();
  for (int trial = 0; trial < 8; ++trial) {
    Grid grid;
    for (int axis = trial % 2; axis < 3; ++axis) {
      const GridAxis even{16 + static_cast<int>(random() % 24), 0, 1, random() % 2 == 0};
      const double ratio = std::pow(10, static_cast<double>(random() % 5) / 2);
      grid.axes[axis] = even.periodic ? sine_axis(even, ratio) : geometric_axis(even, ratio);
    }
    const auto iterations = [&](const RankLayout& layout, MPI_Comm comm) {
      Rig rig(grid, {}, layout, comm);
      rig.solver.set_source(of_cell(rig, Speckles{}));
      return rig.solver.solve().iterations;
    };
    const int alone = iterations({1, 1, 1}, MPI_COMM_SELF);
    EXPECT_LE(alone, 15) << trial;
    for (const RankLayout& layout : all_rank_layouts(grid, ranks))
      EXPECT_EQ(iterations(layout, MPI_COMM_WORLD), alone) << trial;
  }
}

TEST(Elliptic, NeedsLittleMoreMemoryOnARankAsTheRanksGrowInNumber) {
  const auto bytes = [](int side) {
    const GridAxis axis{128 * side, 0, 1, true};
    return EllipticSolver::bytes({{{axis, axis, axis}}, {side, side, side}, 0, 1});
  };
  // Each halving of the ranks adds two tiny levels.
  EXPECT_LT(bytes(64), 1.01 * bytes(2));
}

TEST(Elliptic, ConvergesInAPeriodicBoxOfVeryFlatCells) {
  for (const int count : {63, 64, 65, 67}) {
    Rig rig({{{{count, 0, 1, true}, {count, 0, 1e-5, true}, {}}}});
    rig.solver.set_source(Rough{rig.geometry});
    EXPECT_LE(rig.solver.solve().iterations, 15);
  }
}

struct Inclusion {
  KOKKOS_FUNCTION EllipticCoefficients operator()(Position at) const {
    return {0, dot(at, at) < 0.3 ? 1e4 : 1};
  }
};

TEST(EllipticOnRanks, CopesWithAJumpAndNamesItsFailures) {
  const Grid grid = cube(21, -1, 1, false);
  Rig rig(grid, {.most_iterations = 25},
          all_rank_layouts(grid, Communicator(MPI_COMM_WORLD).size()).back(), MPI_COMM_WORLD);
  EXPECT_EQ(rig.solver.solve().iterations, 0);
  rig.solver.set_coefficients(of_cell(rig, Inclusion{}));
  rig.solver.set_source(of_cell(rig, Waves{1}));
  EXPECT_LT(rig.solver.solve().residual, 1e-8);
  const auto failure = [&] { return message_of<RunError>([&] { rig.solver.solve(); }); };
  rig.solver.set_source(of_cell(rig, Waves{NAN}));
  EXPECT_THAT(failure(), testing::HasSubstr("not finite"));
  rig.solver.set_coefficients(of_cell(rig, Absorbing{-1}));
  EXPECT_THAT(failure(), testing::HasSubstr("negative"));

  Rig hasty(grid, {.most_iterations = 2});
  hasty.solver.set_source(of_cell(hasty, Waves{1}));
  EXPECT_THAT(message_of<RunError>([&] { hasty.solver.solve(); }),
              testing::HasSubstr("did not converge"));
}

struct HotEnd {
  KOKKOS_FUNCTION State operator()(Position at) const {
    return {.density = 1, .specific_energy = at.y < 0.5 ? 1.0 : 2.0};
  }
};

struct Widening {
  KOKKOS_FUNCTION float operator()(const Primitive<float>& /*cell*/, Vec3<float> at,
                                   float /*time*/) const {
    return 1e9F * (1 + at.y);
  }
};

TEST(ConductionOnRanks, ReachesTheSteadyStateOfAVaryingConductivity) {
  Problem<float> problem = problem_of<float>(HotEnd{});
  problem.set_conductivity(Widening{});
  const Result result = finish(start(
      problem, cells(1, 64) + walled + "domain.boundary.y=fixed time.max_steps=1", MPI_COMM_WORLD));
  EXPECT_LT(result.mean([](const State& cell, Position at) {
    return std::abs(cell.specific_energy - 1 - std::log2(1 + at.y));
  }),
            1e-4);
}

}  // namespace
}  // namespace kmiso::test
