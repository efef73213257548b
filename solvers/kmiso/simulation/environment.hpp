#pragma once

#include <optional>

#include "kmiso/boundaries/ghost_filler.hpp"
#include "kmiso/core/config/config.hpp"
#include "kmiso/physics/scheme.hpp"
#include "kmiso/simulation/problem.hpp"
#include "kmiso/tables/tabulated_gas.hpp"
#include "kmiso/terms/hydrostatics.hpp"

namespace kmiso::detail {

/// Serves a scheme with one block's boundaries, halo exchange, gas law and source terms.
template <class Real>
class Environment final : public Surroundings<Real> {
 public:
  using RateSource = std::function<void(const typename Term<Real>::Task&)>;

  /// It talks to no other rank, and has no boundaries yet.
  Environment(const Config& config, const Problem<Real>& problem, const Site& site,
              const Layout& layout);

  /// All ranks call these two together.
  void make_boundaries(const Config& config, const Problem<Real>& problem);
  /// Takes any hydrostatic background. No boundary may have been filled yet.
  void find_balance(const Field<Real>& initial_state);
  void add_rates(RateCount changes, bool conserves, const RateSource& source);
  void set_background_field(const Field<Real>& field) { background_ = field; }
  /// Gives an isothermal gas its energy, and leaves any other alone.
  void hold_temperature(const Field<Real>& state, const Box& cells) const;

  void fill_ghosts(const Field<Real>& state, double time, GasNeed need) override;
  void fill_later_ghosts(int filled_axes, const Field<Real>& state, double time, GasNeed need,
                         const Meanwhile& meanwhile) override;
  void fill_ghosts_along(int axis, const Field<Real>& state, double time,
                         const Meanwhile& meanwhile) override;
  void fill_plain_ghosts(const Field<Real>& field) override;
  Forcing<Real> forcing(const Field<Real>& state, double time) override;
  Forcing<Real> repair_forcing(std::span<const StageInput<Real>> stages) override;
  Balance<Real> balance() const override {
    return hydrostatics_ ? hydrostatics_->balance() : Balance<Real>{};
  }
  const Field<Real>* moved_mass() const override { return moved_mass_ ? &*moved_mass_ : nullptr; }

  const Field<Real>* background_field() const { return background_ ? &*background_ : nullptr; }
  /// `outflow` stands for any face without a standard boundary.
  const std::array<BoundaryKind, 6>& kinds() const { return kinds_; }
  bool is_hydrostatic() const { return is_hydrostatic_; }
  const GhostFiller<Real>& ghosts() const { return ghosts_; }
  /// True if it keeps values of the first state that it sees.
  bool needs_initial_state() const {
    return std::ranges::count(kinds_, BoundaryKind::fixed) > 0 || is_hydrostatic_;
  }
  const std::optional<TabulatedGas<Real>>& table() const { return table_; }

  /// The components of its own fields.
  static int components(const Problem<Real>& problem);

 private:
  /// For a physical face of the whole domain.
  Boundary<Real> choose_boundary(const Config& config, const Problem<Real>& problem, int axis,
                                 Side side);
  void fill_gas(const Field<Real>& with_gas, const Box& cells, GasNeed need) const;

  Site site_;
  Geometry geometry_;
  GhostFiller<Real> ghosts_;
  std::array<BoundaryKind, 6> kinds_{};
  /// The first one sets the rates, so it is one that changes the most. Each says if it conserves.
  std::multimap<RateCount, std::pair<RateSource, bool>, std::greater<>> sources_;
  std::optional<Field<Real>> rates_;
  std::optional<Field<Real>> background_;
  std::optional<Field<Real>> moved_mass_;
  Vec3<Real> gravity_;
  GasLaw<Real> gas_law_;
  std::optional<TabulatedGas<Real>> table_;
  Real held_energy_;  ///< Or 0.
  bool is_hydrostatic_;
  std::function<Hydrostatics<Real>(const Field<Real>&)> make_hydrostatics_;
  std::optional<Hydrostatics<Real>> hydrostatics_;
};

extern template class Environment<float>;
extern template class Environment<double>;

}  // namespace kmiso::detail
