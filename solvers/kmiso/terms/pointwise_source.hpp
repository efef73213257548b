// Turns a user's function of one cell into a Term. Each kind of source brings its own energy, so
// none is paid for in heat.
#pragma once

#include <string>
#include <utility>

#include "kmiso/core/loops.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/physics/term.hpp"

namespace kmiso {

template <class Real>
struct Heating {
  Real heat{};  ///< Power per volume.
};

template <class Real>
struct Force {
  Vec3<Real> force{};  ///< Per volume. kmiso adds its work.
  Real heat{};
};

template <class Real>
struct Rates {
  Real mass{};  ///< Per volume and time, with the cell's own velocity and specific energy.
  Vec3<Real> force{};
  Vec3<Real> induction{};  ///< ∂B/∂t. kmiso adds its magnetic energy.
  Real heat{};
};

namespace detail {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Values<Real, 1> conserved_rates(const Heating<Real>& source,
                                                            const Primitive<Real>& /*q*/) {
  return {{source.heat}};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Values<Real, 4> conserved_rates(const Force<Real>& source,
                                                            const Primitive<Real>& q) {
  const Vec3<Real>& force = source.force;
  return {{source.heat + dot(force, q.velocity), force.x, force.y, force.z}};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Values<Real, 8> conserved_rates(const Rates<Real>& source,
                                                            const Primitive<Real>& q) {
  const Vec3<Real> push = scale_add(source.mass, q.velocity, source.force);
  const Vec3<Real>& induction = source.induction;
  const Real power = source.heat + dot(source.force, q.velocity) +
                     source.mass * (q.specific_energy + dot(q.velocity, q.velocity) / 2) +
                     per_four_pi<Real> * dot(induction, q.magnetic);
  return {{power, push.x, push.y, push.z, source.mass, induction.x, induction.y, induction.z}};
}

template <class Real, class Function>
struct SourceKernel {
  using Result = decltype(conserved_rates(
      std::declval<const Function&>()(Primitive<Real>{}, Vec3<Real>{}, Real{}), Primitive<Real>{}));
  static constexpr int count = sizeof(Result) / sizeof(Real);

  Function function;
  Geometry geometry;
  FieldSpan<const Real> state;
  FieldSpan<Real> rates;
  Real time;
  bool first;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Primitive<Real> q = read_cell(state, i, j, k);
    const Result values = conserved_rates(function(q, geometry.centre<Real>(i, j, k), time), q);
    KMISO_UNROLL
    for (int c = 0; c < count; ++c) rates(c, i, j, k) = values[c] + (first ? 0 : rates(c, i, j, k));
  }
};

}  // namespace detail

template <class Function, class Real>
concept SourceFunction = requires(const Function& function, Primitive<Real> q, Vec3<Real> at) {
  detail::conserved_rates(function(q, at, Real{}), q);
};

template <class Real, class Function>
class PointwiseSource final : public Term<Real> {
 public:
  PointwiseSource(const std::string& name, const Function& function)
      : label_("kmiso::source::" + name), function_(function) {}

  RateCount changes() const override { return RateCount{Kernel::count}; }

  void evaluate(const typename Term<Real>::Task& task) const override {
    for_each(label_.c_str(), task.space, task.state.layout().interior(),
             Kernel{function_, task.geometry, task.state.const_span(), task.rates.span(),
                    static_cast<Real>(task.time), task.first});
  }

 private:
  using Kernel = detail::SourceKernel<Real, Function>;

  std::string label_;
  Function function_;
};

}  // namespace kmiso
