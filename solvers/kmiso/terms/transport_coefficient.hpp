#pragma once

#include <optional>

#include "kmiso/core/error.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/terms/coefficient.hpp"

namespace kmiso::detail {

/// A number from the keys, plus any function of the problem.
template <class Real>
class TransportCoefficient {
 public:
  struct Span {
    const Real* varying;  ///< Or null.
    Real uniform;

    template <class T>
    KOKKOS_FORCEINLINE_FUNCTION T load(std::int64_t offset) const {
      return varying != nullptr ? uniform + simd::load<T>(varying + offset) : simd::all<T>(uniform);
    }
  };

  struct Fault {
    FieldSpan<const Real> values;

    KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k, Real& fault) const {
      if (!(values(0, i, j, k) >= 0 && values(0, i, j, k) < infinity<Real>)) fault = 1;
    }
  };

  TransportCoefficient(const ProcessContext& context, const char* name, const char* key,
                       const Coefficient<Real>& varying)
      : site_(context.site),
        name_(name),
        uniform_(context.config.get<double>(key)),
        varying_(varying) {
    if (varying_) values_.emplace("kmiso::coefficient", site_.space, context.layout, 1);
  }

  bool varies() const { return values_.has_value(); }
  double uniform() const { return uniform_; }
  Span span() const {
    return {varies() ? values_->origin(0) : nullptr, static_cast<Real>(uniform_)};
  }

  void update(const Field<Real>& state, double time) const {
    if (varies()) varying_(site_.space, Geometry(site_.block), cells(), state, time, *values_);
  }

  /// Also throws RunError on all ranks if a value is not valid.
  void update_and_check(const Field<Real>& state, double time) const {
    if (!varies()) return;
    update(state, time);
    const Real fault = reduce<Kokkos::Max<Real>>("kmiso::coefficient::check", site_.space, cells(),
                                                 Fault{values_->const_span()});
    if (site_.ranks.max(fault) > 0)
      throw RunError("the " + name_ + " is negative or not finite in some cell");
  }

 private:
  Box cells() const { return values_->layout().with_ghosts(1); }

  Site site_;
  std::string name_;
  double uniform_;
  Coefficient<Real> varying_;
  std::optional<Field<Real>> values_;
};

}  // namespace kmiso::detail
