#include "kmiso/simulation/diagnostics.hpp"

#include <fmt/format.h>

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/sums.hpp"
#include "kmiso/physics/equations.hpp"

namespace kmiso {
namespace {

Box whole_grid(const Grid& grid) {
  return {{0, 0, 0}, {grid[0].cells, grid[1].cells, grid[2].cells}};
}

/// The least of (global position × slot count + slot) over the block's bad values.
template <class Real>
std::int64_t first_bad_value(const ExecutionSpace& space, const Decomposition& block,
                             const Field<Real>& state) {
  const Geometry geometry(block);
  const Box whole = whole_grid(block.grid());
  const auto values = state.const_span();
  return reduce<Kokkos::Min<std::int64_t>>(
      "kmiso::find_bad_cell", space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, std::int64_t& first) {
        const Vec3<int> cell = geometry.global_index(i, j, k);
        for (int c = 0; c < slot::count; ++c) {
          const Real value = values(c, i, j, k);
          const Real bound = c == slot::density || c == slot::energy ? 0 : -infinity<Real>;
          if (value > bound && value < infinity<Real>) continue;
          first = simd::min(first, whole.position(cell.x, cell.y, cell.z) * slot::count + c);
        }
      });
}

}  // namespace

template <class Real>
Totals integrate(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
                 const Field<Real>& state) {
  const auto values = state.const_span();
  const Sums<4> sums = reduce<Kokkos::Sum<Sums<4>>>(
      "kmiso::totals", space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, Sums<4>& partial) {
        Slots<double> cell;
        for (int c = 0; c < slot::count; ++c) cell[c] = values(c, i, j, k);
        const Primitive<double> q = to_primitive(cell);
        const double kinetic = q.density * dot(q.velocity, q.velocity) / 2;
        const double magnetic = per_four_pi<double> * dot(q.magnetic, q.magnetic) / 2;
        partial.add(0, q.density);
        partial.add(1, q.density * q.specific_energy + kinetic + magnetic);
        partial.add(2, kinetic);
        partial.add(3, magnetic);
      });
  std::array<double, 4> totals{};
  for (int n = 0; n < 4; ++n) totals[n] = sums.total(n) * block.grid().cell_volume();
  ranks.sum(totals);
  return {totals[0], totals[1], totals[2], totals[3]};
}

template <class Real>
std::string describe_bad_cell(const ExecutionSpace& space, const Communicator& ranks,
                              const Decomposition& block, const Field<Real>& state) {
  const std::int64_t own = first_bad_value(space, block, state);
  const std::int64_t first = ranks.min(own);
  if (first == INT64_MAX) return "a wave speed is too large for this precision";

  const int owner = static_cast<int>(ranks.min(own == first ? ranks.rank() : ranks.size()));
  std::string description;
  if (ranks.rank() == owner) {
    const int component = static_cast<int>(first % slot::count);
    std::int64_t position = first / slot::count;
    Vec3<int> cell;
    Vec3<int> local;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<int>(position % block.grid()[axis].cells);
      local[axis] = cell[axis] - block.offset()[axis];
      position /= block.grid()[axis].cells;
    }
    Real value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(state.view(component), local.x, local.y, local.z));
    const Vec3<double> at = Geometry(block).centre(local.x, local.y, local.z);
    description =
        fmt::format("{} is {:g} in cell ({}, {}, {}) at ({:g}, {:g}, {:g})", field_names[component],
                    value, cell.x, cell.y, cell.z, at.x, at.y, at.z);
  }
  ranks.broadcast(description, owner);
  return description;
}

template Totals integrate(const ExecutionSpace&, const Communicator&, const Decomposition&,
                          const Field<float>&);
template Totals integrate(const ExecutionSpace&, const Communicator&, const Decomposition&,
                          const Field<double>&);
template std::string describe_bad_cell(const ExecutionSpace&, const Communicator&,
                                       const Decomposition&, const Field<float>&);
template std::string describe_bad_cell(const ExecutionSpace&, const Communicator&,
                                       const Decomposition&, const Field<double>&);

}  // namespace kmiso
