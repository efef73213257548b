// What the tests of radiative transfer share.
#pragma once

#include <numeric>

#include "support.hpp"

namespace kmiso::test {

/// A transfer on the first layout of all ranks, or on another.
template <class Real = double>
struct Rig {
  Rig(const Grid& grid, const TransferSettings& settings, int layout = 0,
      MPI_Comm comm = MPI_COMM_WORLD)
      : ranks(comm),
        block(grid, all_rank_layouts(grid, ranks.size()).at(layout), ranks.rank(), 2),
        transfer(site(), settings) {}

  Site site() const { return {space, ranks, block}; }

  /// A component on the whole grid, on each rank.
  std::vector<double> whole(const Field<Real>& field, int component) const {
    const Box all = whole_box(block.grid());
    const auto host = field.to_host(space);
    std::vector<double> values(all.size());
    visit_cells(field.layout().interior(), [&](int i, int j, int k) {
      const auto [x, y, z] = Geometry(block).global_index(i, j, k);
      values[all.position(x, y, z)] = host.span()(component, i, j, k);
    });
    ranks.sum(values);
    return values;
  }

  std::vector<double> solved(int component = light::mean_intensity) {
    transfer.solve();
    return whole(transfer.field(), component);
  }

  ExecutionSpace space;
  Communicator ranks;
  Decomposition block;
  Transfer<Real> transfer;
};

inline TransferSettings exact(const std::vector<Ray>& rays = standard_rays(24)) {
  return {rays, 1e-14, 1000};
}

inline double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// S = a + bτ in a uniform opacity. With b, the light of a deeper such medium enters from below.
template <class Real>
struct Slab {
  double absorption;
  double top;
  double a;
  double b;

  KOKKOS_FUNCTION double depth(double z) const { return absorption * (top - z); }
  KOKKOS_FUNCTION Medium<Real> operator()(Position at) const {
    return {static_cast<Real>(absorption), static_cast<Real>(a + b * depth(at.z))};
  }
  KOKKOS_FUNCTION Real operator()(const Inlet<Real>& ray) const {
    return ray.side == Side::lower && b > 0 ? ray.source + static_cast<Real>(b * ray.direction.z)
                                            : 0;
  }
};

struct Layered {
  KOKKOS_FUNCTION Medium<double> operator()(Position at) const {
    return {50 * math::exp(-12 * at.z) *
                (1 + 0.3 * math::sin(2 * pi * at.x) * math::cos(2 * pi * at.y)),
            1 + 4 * (1 - at.z) * (1 - at.z) + 0.2 * math::cos(2 * pi * (at.x + at.y))};
  }
  KOKKOS_FUNCTION double operator()(const Inlet<double>& ray) const {
    return ray.side == Side::lower ? ray.source : 0;
  }
};

inline const Grid layered_grid{{{{16, 0, 1, true}, {12, 0, 1, true}, {24, 0, 1, false}}}};

inline int layout_count(const Grid& grid) {
  return static_cast<int>(all_rank_layouts(grid, Communicator(MPI_COMM_WORLD).size()).size());
}

}  // namespace kmiso::test
