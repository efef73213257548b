#pragma once

#include <optional>

#include "kmiso/core/config/config.hpp"
#include "kmiso/physics/scheme.hpp"
#include "kmiso/simulation/problem.hpp"

namespace kmiso::detail {

/// Serves a scheme with one block's boundaries, halo exchange and source terms.
template <class Real>
class Environment final : public Surroundings<Real> {
 public:
  Environment(const Config& config, const Problem<Real>& problem, const ExecutionSpace& space,
              const Communicator& ranks, const Decomposition& block, const Layout& layout);

  void fill_ghosts(const Field<Real>& state, double time) override;
  void fill_ghosts_along(int axis, const Field<Real>& state, double time) override;
  void fill_plain_ghosts(const Field<Real>& field) override;
  Forcing<Real> forcing(const Field<Real>& state, double time) override;

  bool has_fixed_boundary() const;

  /// The components of the field that holds the terms' rates.
  static int rate_components(const Problem<Real>& problem);

 private:
  /// The halo, and each physical face with its own boundary or, if given, with `instead`.
  void fill(int axis, const Field<Real>& field, double time, const Boundary<Real>* instead) const;

  ExecutionSpace space_;
  Geometry geometry_;
  Halo<Real> halo_;
  std::array<Boundary<Real>, 6> boundaries_;  ///< Empty where the block has no physical face.
  Boundary<Real> even_mirror_ = standard_boundary<Real>(BoundaryKind::outflow, false);
  std::vector<std::shared_ptr<const Term<Real>>> terms_;
  std::optional<Field<Real>> rates_;
  Vec3<Real> gravity_;
  GasLaw<Real> gas_law_;
};

extern template class Environment<float>;
extern template class Environment<double>;

}  // namespace kmiso::detail
