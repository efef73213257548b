#include "transfer_support.hpp"

namespace kmiso::test {
namespace {

TEST(TransferOnRanks, GivesMisosHeating) {
  // A list of even faces takes the sweeps of a stretched grid.
  Grid listed = layered_grid;
  for (GridAxis& axis : listed.axes) axis = geometric_axis(axis, 1 + 1e-15);
  for (int layout = -1; layout < layout_count(layered_grid); ++layout) {
    Rig rig(layout < 0 ? listed : layered_grid, exact(), std::max(layout, 0));
    rig.transfer.set_medium(Layered{});
    rig.transfer.set_incoming(Layered{});
    EXPECT_NEAR(mean(rig.solved()), 2.277834065337, 1e-8);
    const Field<double> heating("heating", rig.space, rig.transfer.field().layout(), 1);
    const HeatingRate<double> rate(rig.site(), heating.layout());
    rate.add(rig.transfer, heating);
    const std::vector<double> power = rig.whole(heating, 0);
    EXPECT_NEAR(mean(power), -10.624621067030, 1e-8);
    for (const auto& [k, expected] :
         {std::pair(0, -27.832545363525), {9, -2.217913726725}, {14, 0.058384185159}}) {
      EXPECT_NEAR(power[whole_box(layered_grid).position(3, 5, k)], expected, 1e-8);
    }
    EXPECT_EQ(std::ranges::count(power, 0), 616);
    std::array flux = {rate.top_flux(rig.transfer)};
    rig.ranks.sum(flux);
    EXPECT_NEAR(flux[0], 11.444217333202, 1e-8);
  }
}

/// In the thick gas the heating is −∇·F, which equals 4πα(J − S).
TEST(Transfer, HeatsAStretchedAtmosphereAsItsFluxChanges) {
  const auto imbalance = [](int count) {
    const Grid grid{{sine_axis({count / 4, 0, 1, true}, 2), {}, geometric_axis({count, 0, 1}, 3)}};
    Rig rig(grid, {standard_rays(24), 1e-8, 1000}, 0, MPI_COMM_SELF);
    rig.transfer.set_medium(Slab<double>{2, 0, 1, 0});
    rig.transfer.solve();
    const Field<double> heating("heating", rig.space, rig.transfer.field().layout(), 1);
    const HeatingRate<double> rate(rig.site(), heating.layout());
    rate.add(rig.transfer, heating);
    const std::vector<double> power = rig.whole(heating, 0);
    const std::vector<double> intensity = rig.whole(rig.transfer.field(), light::mean_intensity);
    const auto middle = whole_box(grid).position(1, 0, count / 2);
    return std::abs(power[middle] / (8 * pi * (intensity[middle] - 1)) - 1);
  };
  EXPECT_LT(imbalance(64), std::min(0.3 * imbalance(32), 2e-3));
}

}  // namespace
}  // namespace kmiso::test
