// What a numerical scheme gives to a simulation, and what it may ask of it.
#pragma once

#include "kmiso/core/halo.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/physics/balance.hpp"
#include "kmiso/physics/forcing.hpp"
#include "kmiso/physics/repairs.hpp"
#include "kmiso/physics/stored_gas.hpp"

namespace kmiso {

/// A state whose fluxes make up a share of a step.
template <class Real>
struct StageInput {
  const Field<Real>* state;
  double time;
  double weight;
};

/// Boundaries, other ranks and source terms, as a scheme sees them.
template <class Real>
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// Fills the ghost cells of a state, and the components of any stored gas.
  virtual void fill_ghosts(const Field<Real>& state, double time, GasNeed need) = 0;
  /// The same, if those along so many storage axes are there already. While it waits for the last
  /// axis it may call `meanwhile`, which can ask for the forcing, and read all other cells.
  virtual void fill_later_ghosts(int filled_axes, const Field<Real>& state, double time,
                                 GasNeed need, const Meanwhile& meanwhile) = 0;
  /// Fills only the ghost cells, and along only one of x, y and z.
  virtual void fill_ghosts_along(int axis, const Field<Real>& state, double time,
                                 const Meanwhile& meanwhile) = 0;
  /// Fills the ghost cells of any field of up to `slot::count` components, with even mirrors.
  virtual void fill_plain_ghosts(const Field<Real>& field) = 0;
  /// The sources that act on a state. The result holds until the next call.
  virtual Forcing<Real> forcing(const Field<Real>& state, double time) = 0;
  /// Those for a repaired cell. Terms that conserve must be as its neighbours had them over the
  /// whole step. The others come from the first state, since later ones may hold nonsense there.
  virtual Forcing<Real> repair_forcing(std::span<const StageInput<Real>> stages) = 0;
  virtual Balance<Real> balance() const = 0;
  /// If not null, a step leaves here the mass that has crossed each cell's upper faces, per area
  /// and mean width. Its three components belong to the storage axes.
  virtual const Field<Real>* moved_mass() const = 0;
};

/// A field of `slot::count` components, with room behind them if a gas law must fill it.
template <class Real>
Field<Real> make_state(const std::string& label, const ExecutionSpace& space, const Layout& layout,
                       bool has_gas_law) {
  return Field<Real>(label, space, layout, has_gas_law ? slot::count_with_gas : slot::count)
      .with_components(slot::count);
}

template <class Real>
struct SchemeContext {
  ExecutionSpace space;
  const Communicator& ranks;
  const Decomposition& block;
  Layout layout;
  Surroundings<Real>& surroundings;
  bool has_gas_law;     ///< The gas is not ideal.
  bool is_hydrostatic;  ///< The surroundings will have a balance.
};

/// The cleaning speed, as a share of the signal speed.
inline constexpr double cleaning_share = 0.8;

struct StepPlan {
  double time;
  double dt;
  /// The step that the CFL rule allows. Cleaning follows this, so a shortened step leaves its
  /// speed and damping rate as they were.
  double stable_dt;
  double signal_speed;

  double cleaning_speed() const { return cleaning_share * signal_speed; }
};

template <class Real>
struct StepOutcome {
  double signal_speed = 0;
  /// If not null, the state is as it was, and this field shows why the step was too long.
  const Field<Real>* rejected = nullptr;
};

/// All ranks call `signal_speed` and `advance` together, and get the same answer.
template <class Real>
class Scheme {
 public:
  virtual ~Scheme() = default;

  /// The largest speed, for the CFL rule of the narrowest cell; infinity if some cell is not
  /// physical.
  virtual double signal_speed(const Field<Real>& state) = 0;
  /// Takes a step in place. Ghost cells are valid before and after.
  virtual StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) = 0;
  /// A state's worth of memory that it does not need between steps.
  virtual const Field<Real>& idle_field() const = 0;
  /// In this rank's block, without the retries.
  virtual Repairs repairs() const { return {}; }
};

}  // namespace kmiso
