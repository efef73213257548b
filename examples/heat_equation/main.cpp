// The heat equation in a periodic cube, on kmiso's core alone: any backend, any number of ranks.
#include <cmath>
#include <iostream>
#include <kmiso/core/geometry.hpp>
#include <kmiso/core/halo.hpp>
#include <kmiso/core/loops.hpp>
#include <kmiso/core/runtime.hpp>
#include <numbers>

using namespace kmiso;

constexpr int cells = 48;
constexpr int steps = 100;
constexpr double wavenumber = 2 * std::numbers::pi;

void set_wave(const ExecutionSpace& space, const Geometry& geometry, const Field<double>& field) {
  const auto heat = field.span();
  for_each(
      "wave", space, field.layout().interior(), KOKKOS_LAMBDA(int i, int j, int k) {
        const Vec3<double> at = geometry.centre(i, j, k);
        heat(0, i, j, k) = math::sin(wavenumber * (at.x + at.y + at.z));
      });
}

/// A step of Δx²/6 gives each cell the mean of its six neighbours.
void diffuse(const ExecutionSpace& space, const Field<double>& from, const Field<double>& to) {
  const auto u = from.const_span();
  const auto next = to.span();
  for_each(
      "diffuse", space, from.layout().interior(), KOKKOS_LAMBDA(int i, int j, int k) {
        next(0, i, j, k) = (u(0, i - 1, j, k) + u(0, i + 1, j, k) + u(0, i, j - 1, k) +
                            u(0, i, j + 1, k) + u(0, i, j, k - 1) + u(0, i, j, k + 1)) /
                           6;
      });
}

double largest(const ExecutionSpace& space, const Field<double>& field) {
  const auto heat = field.const_span();
  return reduce<Kokkos::Max<double>>(
      "largest", space, field.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, double& most) {
        most = simd::max(heat(0, i, j, k), most);
      });
}

void solve() {
  const ExecutionSpace space;
  const Communicator ranks(MPI_COMM_WORLD);
  const GridAxis axis{.cells = cells, .periodic = true};
  const Grid grid{{axis, axis, axis}};
  const Decomposition block(grid, choose_rank_layout(grid, ranks.size(), 1), ranks.rank(), 1);
  const Layout layout(block.cells(), block.ghosts(), sizeof(double));
  Field<double> heat("heat", space, layout, 1);
  Field<double> next("next", space, layout, 1);
  const Halo<double> halo(space, ranks, block, layout, 1);

  set_wave(space, Geometry(block), heat);
  const double start = ranks.max(largest(space, heat));
  for (int step = 0; step < steps; ++step) {
    halo.exchange(heat);
    diffuse(space, heat, next);
    std::swap(heat, next);
  }
  const double decay = ranks.max(largest(space, heat)) / start;
  const double exact = std::exp(-3 * wavenumber * wavenumber * steps / (6 * cells * cells));
  if (ranks.is_root()) std::cout << "decay " << decay << ", exact " << exact << '\n';
}

int main() { return guarded_main(solve); }
