#include "kmiso/simulation/environment.hpp"

#include <algorithm>

#include "kmiso/simulation/keys.hpp"

namespace kmiso::detail {
namespace {

template <class Real>
Boundary<Real> choose_boundary(const Config& config, const Problem<Real>& problem,
                               const Decomposition& block, int axis, Side side) {
  const auto& parts = problem.parts();
  const int face = face_index(axis, side);
  const GridAxis& along = block.grid()[axis];
  if (parts.boundaries[face] && along.periodic) {
    throw config.error(std::string("domain.periodic.") + axis_names[axis],
                       "must be false, since the problem has a boundary function for this axis");
  }
  if (!along.active() || block.neighbour(axis, side)) return nullptr;

  BoundaryKind kind = parts.boundary_kinds[face];
  if (config.has(boundary_key(axis))) {
    const Key::Words& names = config.items(boundary_key(axis));
    const std::string& name = side == Side::lower ? names.front() : names.back();
    kind =
        static_cast<BoundaryKind>(std::ranges::find(boundary_names, name) - boundary_names.begin());
  } else if (parts.boundaries[face]) {
    return parts.boundaries[face];
  }
  return standard_boundary<Real>(kind, parts.initialises_ghosts);
}

}  // namespace

template <class Real>
Environment<Real>::Environment(const Config& config, const Problem<Real>& problem,
                               const ExecutionSpace& space, const Communicator& ranks,
                               const Decomposition& block, const Layout& layout)
    : space_(space),
      geometry_(block),
      halo_(space, ranks, block, layout, slot::count, read_halo_path(config)),
      terms_(problem.parts().terms),
      gas_law_(problem.parts().gas_law) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const Side side : {Side::lower, Side::upper}) {
      boundaries_[face_index(axis, side)] = choose_boundary(config, problem, block, axis, side);
    }
    gravity_[axis] = static_cast<Real>(problem.parts().gravity[axis] +
                                       config.get<double>("gravity.uniform", axis));
  }
  // The first term sets the rates, so it must be one that changes the most.
  std::stable_sort(terms_.begin(), terms_.end(),
                   [](const auto& a, const auto& b) { return a->changes() > b->changes(); });
  if (!terms_.empty()) rates_.emplace("kmiso::rates", space, layout, rate_components(problem));
}

template <class Real>
bool Environment<Real>::has_fixed_boundary() const {
  return std::ranges::any_of(boundaries_, is_fixed<Real>);
}

template <class Real>
int Environment<Real>::rate_components(const Problem<Real>& problem) {
  RateCount most = RateCount::none;
  for (const auto& term : problem.parts().terms) most = std::max(most, term->changes());
  return static_cast<int>(most);
}

template <class Real>
void Environment<Real>::fill(int axis, const Field<Real>& field, double time,
                             const Boundary<Real>* instead) const {
  halo_.exchange(field, axis);
  for (const Side side : {Side::lower, Side::upper}) {
    if (const Boundary<Real>& own = boundaries_[face_index(axis, side)]) {
      const Boundary<Real>& boundary = instead != nullptr ? *instead : own;
      boundary({space_, geometry_, GhostSlab(field.layout(), axis, side), field, time});
    }
  }
}

template <class Real>
void Environment<Real>::fill_ghosts_along(int axis, const Field<Real>& state, double time) {
  fill(axis, state, time, nullptr);
  if (!gas_law_) return;
  const Box all = state.layout().with_ghosts();
  gas_law_(space_, state.with_components(slot::count_with_gas),
           state.layout().interior().with(axis, all.begin[axis], all.end[axis]));
}

template <class Real>
void Environment<Real>::fill_ghosts(const Field<Real>& state, double time) {
  for (int axis = 0; axis < 3; ++axis) fill(axis, state, time, nullptr);
  if (gas_law_)
    gas_law_(space_, state.with_components(slot::count_with_gas), state.layout().with_ghosts());
}

template <class Real>
void Environment<Real>::fill_plain_ghosts(const Field<Real>& field) {
  for (int axis = 0; axis < 3; ++axis) fill(axis, field, 0, &even_mirror_);
}

template <class Real>
Forcing<Real> Environment<Real>::forcing(const Field<Real>& state, double time) {
  if (!rates_) return {gravity_};
  for (std::size_t n = 0; n < terms_.size(); ++n) {
    terms_[n]->evaluate({space_, geometry_, state, time, *rates_, n == 0});
  }
  return {gravity_, &*rates_};
}

template class Environment<float>;
template class Environment<double>;

}  // namespace kmiso::detail
