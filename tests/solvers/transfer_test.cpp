// τ counts down from the highest cells, where light enters from above. From below it enters a cell
// under the lowest ones.
#include <random>

#include "transfer_support.hpp"

namespace kmiso::test {
namespace {

TransferSettings alone(const Ray& ray) { return exact({{ray.direction, 1}}); }

Grid column(int cells, double height) { return {{{{}, {}, {cells, 0, height, false}}}}; }

TEST(Quadrature, HasTheMomentsOfASphere) {
  for (const int count : {8, 24, 48}) {
    const std::vector<Ray> rays = standard_rays(count);
    ASSERT_EQ(std::ssize(rays), count);
    for (int axis = 0; axis < 3; ++axis) {
      for (const auto& [power, expected] : {std::pair(0, 1.0), {1, 0}, {2, 1.0 / 3}, {3, 0}}) {
        double sum = 0;
        for (const Ray& ray : rays) sum += ray.weight * std::pow(ray.direction[axis], power);
        EXPECT_NEAR(sum, expected, 1e-15) << count << " rays";
      }
    }
  }
}

TEST(Quadrature, NearsTheFluxOfAThickSlabAsItGrows) {
  double last = HUGE_VAL;
  for (const int count : {8, 24, 48}) {
    Rig rig(column(8, 1), exact(standard_rays(count)), 0, MPI_COMM_SELF);
    rig.transfer.set_medium(Slab<double>{100, 0, 1, 0});
    const double excess = rig.solved(light::flux + 2).back() / pi - 1;
    EXPECT_TRUE(excess > 0 && excess < 0.6 * last) << count << " rays: " << excess;
    if (count == 24) {
      EXPECT_NEAR(excess, 0.0324, 1e-4);
    }
    last = excess;
  }
}

template <class Real>
void expect_isothermal_rays(double bound) {
  constexpr int count = 12;
  for (const double cell_depth : {1e-10, 1e-7, 1.01e-4, 0.01, 0.11, 0.31, 1.0, 30.0, 1e4}) {
    for (const int n : {3, 7, 16, 23}) {
      const Ray ray = standard_rays(24)[n];
      Rig<Real> rig(column(count, count), alone(ray));
      rig.transfer.set_medium(Slab<Real>{cell_depth, 0, 2, 0});
      const std::vector<double> intensity = rig.solved();
      for (int k = 0; k < count; ++k) {
        const double cells = ray.direction[2] > 0 ? k + 1 : count - 1 - k;
        const double expected = -2 * std::expm1(-cells * cell_depth / std::abs(ray.direction[2]));
        ASSERT_NEAR(intensity[k], expected, bound * expected) << cell_depth;
      }
    }
  }
}

TEST(TransferOnRanks, GivesEachRayOfAnIsothermalSlabAtAnyDepth) {
  expect_isothermal_rays<double>(1e-12);
  expect_isothermal_rays<float>(2e-6);
}

TEST(TransferOnRanks, GivesTheEmergentMomentsOfAnIsothermalSlab) {
  for (const auto& [depth, intensity, flux] :
       {std::tuple(0.1, 0.104260, 0.178218), {1, 0.429775, 0.821074}}) {
    Rig rig({{{{4, 0, 1, true}, {5, 0, 2, true}, {12, 0, 1, false}}}}, exact());
    rig.transfer.set_medium(Slab<double>{depth, 0, 1, 0});
    EXPECT_NEAR(rig.solved().back(), intensity, 1e-6);
    EXPECT_NEAR(rig.solved(light::flux + 2).back() / pi, flux, 1e-6);
  }
}

TEST(TransferOnRanks, IsExactForALinearSource) {
  for (const double absorption : {1e-3, 0.7, 40.0}) {
    const Slab<double> slab{absorption, 11.5, 0.3, 0.9};
    for (const int n : {0, 4, 16, 20}) {
      const Ray ray = standard_rays(24)[n];
      Rig rig(column(12, 12), alone(ray));
      rig.transfer.set_medium(slab);
      rig.transfer.set_incoming(slab);
      const std::vector<double> intensity = rig.solved();
      for (int k = 0; k < 12; ++k) {
        const double depth = slab.depth(k + 0.5);
        const double mu = ray.direction[2];
        const double dark = mu < 0 ? (slab.a + slab.b * mu) * std::exp(depth / mu) : 0;
        ASSERT_NEAR(intensity[k], slab.a + slab.b * (depth + mu) - dark, 1e-12);
      }
    }
  }
}

/// A thin path has half its emission from each end, which a float must not lose.
TEST(Transfer, WeighsBothEndsOfAThinPathInFloat) {
  for (const double depth : {1e-9, 1e-6, 1.1e-4, 1e-3}) {
    Rig<float> rig(column(2, 2), alone({{0, 0, 1}, 1}), 0, MPI_COMM_SELF);
    rig.transfer.set_medium(Slab<float>{depth, -0.5, 0, -1 / depth});
    const double expected = depth / 2 - depth * depth / 6 + depth * depth * depth / 24;
    EXPECT_NEAR(rig.solved()[0], expected, 3e-7 * expected);
  }
}

struct GreyAtmosphere {
  double top;

  KOKKOS_FUNCTION Medium<double> operator()(Position at) const {
    const double depth = 1e-4 * math::exp(top - at.z);
    return {depth, 0.75 * (depth + 2.0 / 3)};
  }
  KOKKOS_FUNCTION double operator()(const Inlet<double>& ray) const {
    return ray.side == Side::lower ? ray.source + 0.75 * ray.direction.z : 0;
  }
};

TEST(TransferOnRanks, ConvergesOnEddingtonsAtmosphere) {
  std::vector<double> errors;
  for (const int per_height : {8, 16}) {
    const int count = 129 * per_height / 8;
    Rig rig(column(count, 1.0 * count / per_height), exact());
    const GreyAtmosphere atmosphere{(count - 0.5) / per_height};
    rig.transfer.set_medium(atmosphere);
    rig.transfer.set_incoming(atmosphere);
    // The sums over the 24 rays, with the layer above τ = 1e-4 left out.
    errors.push_back(rig.solved(light::flux + 2).back() / (4 * pi) / (0.254049 + 1.94e-5) - 1);
    EXPECT_NEAR(rig.solved().back(), 0.443573, 0.004);
  }
  EXPECT_LT(std::abs(errors[0]), 0.01);
  EXPECT_LT(std::abs(errors[1] / errors[0]), 0.3);
}

struct Beam {
  Medium<double> medium;
  double centre;
  double radius;

  KOKKOS_FUNCTION Medium<double> operator()(Position /*at*/) const { return medium; }
  KOKKOS_FUNCTION double operator()(const Inlet<double>& ray) const {
    return ray.side == Side::lower && simd::abs(ray.at.y - centre) <= radius ? 1 : 0;
  }
};

std::vector<double> beam_along(const Ray& ray, const Beam& beam) {
  Rig rig({{{{64, -0.5, 0.5, false}, {64, -0.5, 0.5, true}, {}}}}, alone(ray));
  rig.transfer.set_medium(beam);
  rig.transfer.set_incoming(beam);
  return rig.solved();
}

TEST(TransferOnRanks, FadesASearchlightExactlyOnAverage) {
  for (const Ray& ray : standard_rays(24)) {
    const std::vector<double> intensity = beam_along(ray, {{1, 0.5}, 0, 0.2});
    EXPECT_GE(std::ranges::min(intensity), 0);
    EXPECT_LE(std::ranges::max(intensity), 1);
    for (int i = 0; i < 64 && std::abs(ray.direction[1]) <= ray.direction[0] + 1e-9; ++i) {
      double sum = 0;
      for (int j = 0; j < 64; ++j) sum += intensity[64 * j + i];
      ASSERT_NEAR(sum / 64, 0.5 + (26.0 / 64 - 0.5) * std::exp(-(i + 1) / 64.0 / ray.direction[0]),
                  1e-12);
    }
  }
}

TEST(TransferOnRanks, SpreadsABeamInVacuumAsInterpolationMust) {
  const std::vector<double> intensity =
      beam_along(standard_rays(24)[3], {{}, -0.5 + 0.5 / 64, 1e-3});
  double centroid = 0;
  double squares = 0;
  for (int j = 0; j < 64; ++j) {
    centroid += j * intensity[64 * j + 63];
    squares += j * j * intensity[64 * j + 63];
  }
  const double slope = 1 / std::sqrt(7);
  EXPECT_NEAR(centroid, 64 * slope, 1e-11);
  EXPECT_NEAR(squares - centroid * centroid, 64 * slope * (1 - slope), 1e-9);
}

/// The figures here and in the next test are MISO's (ISEE, Nagoya University).
TEST(TransferOnRanks, GivesMisosSearchlight) {
  const ScratchFolder folder;
  const std::string words =
      "problem.name=rt2d_searchlight io.enabled=true domain.periodic.x=false "
      "grid.x_min=-0.5 grid.x_max=0.5 grid.y_min=-0.5 grid.y_max=0.5 " +
      cells(64, 64);
  const char* const tolerance = Communicator(MPI_COMM_WORLD).size() == 1 ? "1e-5" : "1e-11";
  start(words + fmt::format("rt.tolerance={} io.save_dir={}", tolerance, (folder / "").string()),
        MPI_COMM_WORLD)
      .run();
  const std::vector<double> intensity = dataset(folder / "snapshot.00000000.h5", "mean_intensity");
  EXPECT_NEAR(mean(intensity), 0.376366508585, 1e-10);
  EXPECT_NEAR(std::ranges::min(intensity), 0.222884056192, 1e-10);
  EXPECT_NEAR(std::ranges::max(intensity), 0.704432894115, 1e-10);
}

/// Any medium, with different light at each face.
struct Speckled {
  KOKKOS_FUNCTION static double noise(Position at, int draw) {
    return 1 + math::sin(draw + 37 * at.x + 91 * at.y * at.y + 53 * at.z);
  }
  KOKKOS_FUNCTION Medium<double> operator()(Position at) const {
    return {2 * noise(at, 0), noise(at, 1)};
  }
  KOKKOS_FUNCTION double operator()(const Inlet<double>& ray) const {
    return noise(ray.at + ray.direction, 2 + ray.axis);
  }
};

TEST(TransferOnRanks, DoesNotDependOnTheLayout) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 18; ++trial) {
    Grid grid;
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_active = axis == trial % 3 || random() % 4 > 0;
      grid.axes[axis] = {is_active ? 8 + static_cast<int>(random() % 11) : 1, 0,
                         0.5 + static_cast<double>(random() % 4) / 2,
                         is_active && random() % 2 == 0};
    }
    for (GridAxis& axis : grid.axes) {
      if (trial >= 12 && axis.active())
        axis = geometric_axis(axis, 0.2 + static_cast<double>(random() % 5));
    }
    const auto solve = [&](int layout, MPI_Comm comm, double tolerance) {
      Rig rig(grid, {standard_rays(trial % 2 == 0 ? 8 : 48), tolerance, 1000}, layout, comm);
      rig.transfer.set_medium(Speckled{});
      rig.transfer.set_incoming(Speckled{});
      return rig.solved();
    };
    const std::vector<double> converged = solve(0, MPI_COMM_SELF, 1e-14);
    for (int layout = 0; layout < layout_count(grid); ++layout) {
      EXPECT_THAT(solve(layout, MPI_COMM_WORLD, 1e-7),
                  testing::Pointwise(testing::DoubleNear(5e-7), converged))
          << trial;
    }
  }
}

/// I = S − μ·∇S/α solves the equation for any linear S.
struct Sloped {
  KOKKOS_FUNCTION static double source(Position at) { return 9 + at.x - 2 * at.y + 3 * at.z; }
  KOKKOS_FUNCTION Medium<double> operator()(Position at) const { return {2, source(at)}; }
  KOKKOS_FUNCTION double operator()(const Inlet<double>& ray) const {
    return ray.source - dot(ray.direction, {1, -2, 3}) / 2;
  }
};

TEST(TransferOnRanks, IsExactForALinearSourceOnAnySpacing) {
  const Grid grid{
      {sinh_axis({9, 0, 1}, 5, 0.3), sine_axis({8, 0, 1}, 0.2), geometric_axis({12, 0, 1}, 30)}};
  Rig rig(grid, exact());
  rig.transfer.set_medium(Sloped{});
  rig.transfer.set_incoming(Sloped{});
  const std::vector<double> intensity = rig.solved();
  visit_cells(whole_box(grid), [&](int i, int j, int k) {
    ASSERT_NEAR(intensity[whole_box(grid).position(i, j, k)],
                Sloped::source({grid[0].centre(i), grid[1].centre(j), grid[2].centre(k)}), 1e-12);
  });
  EXPECT_THAT(rig.solved(light::flux + 2), testing::Each(testing::DoubleNear(-2 * pi, 1e-11)));
}

/// A GPU cuts their planes into several tiles.
const std::array<std::array<int, 3>, 2> wide_shapes = {{{70, 40, 9}, {1100, 1, 150}}};

TEST(Transfer, IsExactForALinearSourceOnWidePlanes) {
  for (const auto& [nx, ny, nz] : wide_shapes) {
    const Grid grid{{{{nx, 0, 0.01 * nx}, {ny, 0, 0.01 * ny}, {nz, 0, 0.01 * nz}}}};
    Rig rig(grid, exact(), 0, MPI_COMM_SELF);
    rig.transfer.set_medium(Sloped{});
    rig.transfer.set_incoming(Sloped{});
    const std::vector<double> intensity = rig.solved();
    visit_cells(whole_box(grid), [&](int i, int j, int k) {
      ASSERT_NEAR(intensity[whole_box(grid).position(i, j, k)],
                  Sloped::source({grid[0].centre(i), grid[1].centre(j), grid[2].centre(k)}), 1e-11);
    });
  }
}

struct Shifted {
  Position shift;

  KOKKOS_FUNCTION Medium<double> operator()(Position at) const { return Layered{}(at + shift); }
};

TEST(Transfer, MovesWithAPeriodicMedium) {
  for (const std::array<int, 3>& shape : wide_shapes) {
    const int nx = shape[0];
    const int ny = shape[1];
    const Grid grid{{{{nx, 0, 1, true}, {ny, 0, 1, ny > 1}, {shape[2], 0, 0.1}}}};
    const auto solve = [&](int cells) {
      Rig rig(grid, exact(), 0, MPI_COMM_SELF);
      rig.transfer.set_medium(Shifted{{1.0 * cells / nx, 1.0 * cells / ny, 0}});
      rig.transfer.set_incoming(Layered{});
      return rig.solved();
    };
    const std::vector<double> still = solve(0);
    const std::vector<double> moved = solve(7);
    const Box all = whole_box(grid);
    visit_cells(all, [&](int i, int j, int k) {
      ASSERT_NEAR(moved[all.position(i, j, k)], still[all.position((i + 7) % nx, (j + 7) % ny, k)],
                  1e-11);
    });
  }
}

TEST(TransferOnRanks, StartsWarmAndFailsIfItCannotConverge) {
  Rig rig(layered_grid, {});
  rig.transfer.set_medium(Layered{});
  EXPECT_GT(rig.transfer.solve().passes, 2);
  const std::vector<double> first = rig.whole(rig.transfer.field(), light::mean_intensity);
  EXPECT_EQ(rig.transfer.solve().passes, 1);
  EXPECT_EQ(rig.whole(rig.transfer.field(), light::mean_intensity), first);

  Rig hasty(layered_grid, {.most_passes = 2});
  hasty.transfer.set_medium(Layered{});
  EXPECT_THAT(message_of<RunError>([&] { hasty.transfer.solve(); }),
              testing::HasSubstr("did not converge"));
  for (const Medium<double> bad : {Medium<double>{-1, 1}, {HUGE_VAL, 1}, {1, NAN}}) {
    hasty.transfer.set_medium(Beam{bad, 0, 0});
    EXPECT_THAT(message_of<RunError>([&] { hasty.transfer.solve(); }),
                testing::HasSubstr("finite"));
  }
}

}  // namespace
}  // namespace kmiso::test
