#include "kmiso/simulation/culprit.hpp"

#include <fmt/format.h>

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/physics/equations.hpp"

namespace kmiso::detail {
namespace {

template <class Real>
KOKKOS_INLINE_FUNCTION int bad_slot(const Primitive<Real>& cell) {
  const Slots<Real> values = to_slots(cell);
  for (int c = 0; c < slot::count; ++c) {
    const Real bound = c == slot::density || c == slot::energy ? 0 : -infinity<Real>;
    if (!(values[c] > bound && values[c] < infinity<Real>)) return c;
  }
  return -1;
}

template <class Real>
KOKKOS_INLINE_FUNCTION double energy_per_mass(const Primitive<Real>& cell) {
  return Equations<Real, Cleaning::plain>::total_energy(cell) / cell.density;
}

template <class Real>
using Describe = std::function<std::string(const Primitive<Real>&, const std::string& place)>;

/// describe(cell, place) for the first cell of the grid that passes a test; empty if none does.
template <class Real, class Test>
std::string describe_first(const Culprit<Real>& search, const Test& test,
                           const std::type_identity_t<Describe<Real>>& describe) {
  const Grid& grid = search.site.block.grid();
  const Box whole = whole_box(grid);
  const Geometry geometry(search.site.block);
  const auto values = search.state.const_span();
  const std::int64_t own = reduce<Kokkos::Min<std::int64_t>>(
      "kmiso::find_cell", search.site.space, search.state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, std::int64_t& least) {
        const Vec3<int> cell = geometry.global_index(i, j, k);
        if (test(values, i, j, k)) least = simd::min(least, whole.position(cell.x, cell.y, cell.z));
      });
  const Communicator& ranks = search.site.ranks;
  std::int64_t position = ranks.min(own);
  if (position == INT64_MAX) return "";

  const int owner = static_cast<int>(ranks.min(own == position ? ranks.rank() : ranks.size()));
  std::string description;
  if (ranks.rank() == owner) {
    Vec3<int> cell;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<int>(position % grid[axis].cells);
      position /= grid[axis].cells;
    }
    const auto [i, j, k] = cell - geometry.global_index(0, 0, 0);
    Slots<Real> found;
    for (int c = 0; c < slot::count; ++c) {
      Kokkos::deep_copy(found[c], Kokkos::subview(search.state.view(c), i, j, k));
    }
    const Vec3<double> at = geometry.centre(i, j, k);
    description =
        describe(to_primitive(found), fmt::format("cell ({}, {}, {}) at ({:g}, {:g}, {:g})", cell.x,
                                                  cell.y, cell.z, at.x, at.y, at.z));
  }
  ranks.broadcast(description, owner);
  return description;
}

struct IsBad {
  template <class Real>
  KOKKOS_INLINE_FUNCTION bool operator()(const FieldSpan<const Real>& state, int i, int j,
                                         int k) const {
    return bad_slot(read_cell(state, i, j, k)) >= 0;
  }
};

struct HasNoSoundSpeed {
  template <class Real>
  KOKKOS_INLINE_FUNCTION bool operator()(const FieldSpan<const Real>& state, int i, int j,
                                         int k) const {
    return !(state(slot::sound_speed, i, j, k) < infinity<Real>);
  }
};

struct HasEnergy {
  double least;

  template <class Real>
  KOKKOS_INLINE_FUNCTION bool operator()(const FieldSpan<const Real>& state, int i, int j,
                                         int k) const {
    return energy_per_mass(read_cell(state, i, j, k)) >= least;
  }
};

}  // namespace

template <class Real>
std::string Culprit<Real>::bad_value() const {
  std::string found =
      describe_first(*this, IsBad{}, [](const Primitive<Real>& cell, const std::string& place) {
        const int c = bad_slot(cell);
        return fmt::format("{} is {:g} in {}", field_names[c], to_slots(cell)[c], place);
      });
  if (found.empty() && state.components() == slot::count_with_gas) {
    found = describe_first(*this, HasNoSoundSpeed{},
                           [](const Primitive<Real>& cell, const std::string& place) {
                             return fmt::format(
                                 "the equation of state gives no finite, positive pressure and "
                                 "sound speed for density {:g} and specific_energy {:g} in {}",
                                 cell.density, cell.specific_energy, place);
                           });
  }
  return found.empty() ? "a value is too large for this precision: " + fastest_cell() : found;
}

template <class Real>
std::string Culprit<Real>::fastest_cell() const {
  const auto values = state.const_span();
  const double most = site.ranks.max(reduce<Kokkos::Max<double>>(
      "kmiso::find_fastest", site.space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, double& largest) {
        largest = simd::max(energy_per_mass(read_cell(values, i, j, k)), largest);
      }));
  return describe_first(
      *this, HasEnergy{most}, [](const Primitive<Real>& cell, const std::string& place) {
        const auto size = [](const Vec3<Real>& vector) {
          return std::hypot(vector.x, vector.y, vector.z);
        };
        return fmt::format(
            "the fastest is {}, with density {:g}, specific_energy {:g}, |v| {:g} and |B| {:g}",
            place, cell.density, cell.specific_energy, size(cell.velocity), size(cell.magnetic));
      });
}

template struct Culprit<float>;
template struct Culprit<double>;

}  // namespace kmiso::detail
