#include "kmiso/simulation/environment.hpp"

#include <algorithm>

#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/simulation/configured_physics.hpp"

namespace kmiso::detail {
namespace {

template <class Real>
int rate_components(const Problem<Real>& problem) {
  RateCount most = problem.parts().has_background_field() ? RateCount::all : RateCount::none;
  for (const auto& term : problem.parts().terms) most = std::max(most, term->changes());
  for (const auto& plan : problem.parts().processes) most = std::max(most, plan.changes);
  return static_cast<int>(most);
}

template <class Real>
bool needs_moved_mass(const Problem<Real>& problem) {
  return std::ranges::any_of(problem.parts().processes, &ProcessPlan<Real>::needs_moved_mass);
}

template <class Real>
struct SetEnergy {
  FieldSpan<Real> state;
  Real energy;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    state(slot::energy, i, j, k) = energy;
  }
};

template <class Real>
struct Scale {
  FieldSpan<Real> values;
  Real factor;

  KOKKOS_INLINE_FUNCTION void operator()(int c, int i, int j, int k) const {
    values(c, i, j, k) = factor == 0 ? 0 : factor * values(c, i, j, k);
  }
};

template <class Real>
struct IdealLaw {
  IdealGas<Real> gas;

  KOKKOS_INLINE_FUNCTION Thermo<Real> operator()(Real density, Real energy) const {
    return {gas.pressure(density, energy), simd::sqrt(gas.sound_speed_squared(density, energy))};
  }
};

}  // namespace

template <class Real>
Environment<Real>::Environment(const Config& config, const Problem<Real>& problem, const Site& site,
                               const Layout& layout)
    : site_(site),
      geometry_(site.block),
      ghosts_(site, layout, slot::count, read_halo_path(config)),
      gas_law_(problem.parts().gas_law),
      held_energy_(is_isothermal(config)
                       ? static_cast<Real>(std::pow(config.get<double>("eos.sound_speed"), 2))
                       : 0),
      is_hydrostatic_(config.has("gravity.hydrostatic")
                          ? config.get<bool>("gravity.hydrostatic")
                          : problem.parts().hydrostatic_background != nullptr) {
  const auto& parts = problem.parts();
  for (int axis = 0; axis < 3; ++axis) {
    gravity_[axis] =
        static_cast<Real>(parts.gravity[axis] + config.get<double>("gravity.uniform", axis));
  }
  for (const auto& term : parts.terms) {
    add_rates(term->changes(), false, [term](const auto& task) { term->evaluate(task); });
  }
  if (const int count = rate_components(problem); count > 0) {
    rates_.emplace("kmiso::rates", site.space, layout, count);
  }
  if (needs_moved_mass(problem)) {
    moved_mass_.emplace("kmiso::moved_mass", site.space, layout, layout.dimensions());
    Kokkos::deep_copy(site.space, moved_mass_->storage(), 0);
  }
  if (parts.gas_table) table_.emplace(site.space, *parts.gas_table);
  if (!is_hydrostatic_) return;
  if (!parts.hydrostatic_background && gravity_.z == 0 && site.block.grid()[2].active()) {
    throw config.error("gravity.hydrostatic",
                       "needs a uniform gravity along z, or a problem that gives its background");
  }

  const GasLaw<Real> ideal =
      parts.has_gas_law() ? nullptr
                          : pointwise_gas_law<Real>(IdealLaw<Real>{configured_gas<Real>(config)});
  const auto fill_pressure = [this, ideal](const Field<Real>& cells) {
    if (ideal) return ideal(site_.space, cells, cells.layout().interior(), GasNeed::pressure);
    fill_gas(cells, cells.layout().interior(), GasNeed::pressure);
  };
  make_hydrostatics_ = [this, fill_pressure, given = parts.hydrostatic_background,
                        has_ghosts = parts.initialises_ghosts,
                        is_upwind = scheme_traits(config).is_upwind](const Field<Real>& state) {
    Column column;
    if (given) site_.ranks.together([&] { column = sample_column(site_.block, given); });
    if (!given) column = first_column(site_, state, has_ghosts, -gravity_.z);
    for (Layer& layer : column)
      layer.specific_energy = held_energy_ > 0 ? held_energy_ : layer.specific_energy;
    return Hydrostatics<Real>(site_, state.layout(), column, fill_pressure, is_upwind);
  };
}

template <class Real>
Boundary<Real> Environment<Real>::choose_boundary(const Config& config,
                                                  const Problem<Real>& problem, int axis,
                                                  Side side) {
  const auto& parts = problem.parts();
  const std::optional<BoundaryKind> kind = boundary_kind(config, parts, axis, side);
  if (!kind) {
    const int face = face_index(axis, side);
    return [this, own = parts.boundaries[face](site_, static_cast<Face>(face))](
               const BoundaryTask<Real>& task) {
      own(task);
      hold_temperature(task.state, task.slab.cells);
    };
  }
  const bool is_fixed = kind == BoundaryKind::fixed;
  Boundary<Real> mirror = mirror_boundary<Real>(is_fixed ? BoundaryKind::outflow : *kind);
  if (is_hydrostatic_ && axis == 2) {
    mirror = [this, plain = mirror, is_wall = !is_fixed && kind != BoundaryKind::outflow](
                 const BoundaryTask<Real>& task) {
      plain(task);
      hydrostatics_->stratify(task, is_wall);
    };
  }
  kinds_[face_index(axis, side)] = *kind;
  return is_fixed ? fixed_boundary<Real>(parts.initialises_ghosts ? nullptr : mirror) : mirror;
}

template <class Real>
void Environment<Real>::make_boundaries(const Config& config, const Problem<Real>& problem) {
  for (int face = 0; face < 6; ++face) {
    const GridAxis& along = site_.block.grid()[face / 2];
    if (problem.parts().boundaries[face] && along.periodic) {
      throw config.error(std::string("domain.periodic.") + axis_names[face / 2],
                         "must be false, since the problem has a boundary function for this axis");
    }
    if (!along.active() || along.periodic) continue;
    site_.ranks.together([&] {
      ghosts_.set(face, choose_boundary(config, problem, face / 2, static_cast<Side>(face % 2)));
    });
  }
}

template <class Real>
void Environment<Real>::find_balance(const Field<Real>& initial_state) {
  if (is_hydrostatic_) hydrostatics_ = make_hydrostatics_(initial_state);
}

template <class Real>
void Environment<Real>::add_rates(RateCount changes, bool conserves, const RateSource& source) {
  if (changes != RateCount::none) sources_.emplace(changes, std::pair(source, conserves));
}

template <class Real>
int Environment<Real>::components(const Problem<Real>& problem) {
  return rate_components(problem) + (needs_moved_mass(problem) ? 3 : 0);
}

template <class Real>
void Environment<Real>::hold_temperature(const Field<Real>& state, const Box& cells) const {
  if (held_energy_ == 0) return;
  declare_traffic(cells.size() * std::int64_t{sizeof(Real)});
  for_each("kmiso::isothermal", site_.space, cells, SetEnergy<Real>{state.span(), held_energy_});
}

template <class Real>
void Environment<Real>::fill_gas(const Field<Real>& with_gas, const Box& cells,
                                 GasNeed need) const {
  if (table_) return table_->fill(with_gas, cells, need);
  gas_law_(site_.space, with_gas, cells, need);
}

template <class Real>
void Environment<Real>::fill_ghosts_along(int axis, const Field<Real>& state, double time,
                                          const Meanwhile& meanwhile) {
  ghosts_.fill_along(axis, state, time, false, meanwhile);
}

template <class Real>
void Environment<Real>::fill_ghosts(const Field<Real>& state, double time, GasNeed need) {
  fill_later_ghosts(0, state, time, need, {});
}

template <class Real>
void Environment<Real>::fill_later_ghosts(int filled_axes, const Field<Real>& state, double time,
                                          GasNeed need, const Meanwhile& meanwhile) {
  const bool has_stored_gas = gas_law_ || table_;
  const int last = state.layout().dimensions() - 1;
  for (int order = filled_axes; order <= last; ++order) {
    // Terms and gas laws work on the whole block, with its ghost cells.
    const bool may_overlap = order == last && !rates_ && !has_stored_gas;
    fill_ghosts_along(state.layout().axis_of(order), state, time,
                      may_overlap ? meanwhile : Meanwhile());
  }
  if (!has_stored_gas) return;
  fill_gas(state.with_components(slot::count_with_gas), state.layout().with_ghosts(), need);
}

template <class Real>
void Environment<Real>::fill_plain_ghosts(const Field<Real>& field) {
  ghosts_.fill(field, 0, true);
}

template <class Real>
Forcing<Real> Environment<Real>::forcing(const Field<Real>& state, double time) {
  if (!rates_) return {gravity_};
  bool is_first = true;
  for (const auto& [changes, source] : sources_) {
    source.first({site_.space, geometry_, state, time, *rates_, std::exchange(is_first, false)});
  }
  return {gravity_, &*rates_, background_field()};
}

template <class Real>
Forcing<Real> Environment<Real>::repair_forcing(std::span<const StageInput<Real>> stages) {
  const auto conserves = [](const auto& entry) { return entry.second.second; };
  if (std::ranges::none_of(sources_, conserves)) return forcing(*stages[0].state, stages[0].time);
  const auto add = [&](const StageInput<Real>& stage, bool those_that_conserve) {
    for (const auto& entry : sources_) {
      if (conserves(entry) != those_that_conserve) continue;
      entry.second.first({site_.space, geometry_, *stage.state, stage.time, *rates_, false});
    }
  };
  // Terms can only add, so the sum is kept in units of the latest weight.
  double unit = 0;
  const auto change_unit = [&](double weight) {
    const auto factor = static_cast<Real>(std::exchange(unit, weight) / weight);
    if (factor == 1) return;
    for_each("kmiso::repair::weigh", site_.space, rates_->layout().interior(), rates_->components(),
             Scale<Real>{rates_->span(), factor});
  };
  for (const StageInput<Real>& stage : stages) {
    if (stage.weight == 0) continue;
    change_unit(stage.weight);
    add(stage, true);
  }
  change_unit(1);
  add(stages[0], false);
  return {gravity_, &*rates_, background_field()};
}

template class Environment<float>;
template class Environment<double>;

}  // namespace kmiso::detail
