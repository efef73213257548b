// Changes to each cell after a step, and two standard ones.
#pragma once

#include "kmiso/core/loops.hpp"
#include "kmiso/physics/ideal_gas.hpp"
#include "kmiso/physics/process.hpp"

namespace kmiso {

template <class Function, class Real>
concept CorrectionFunction = requires(const Function& function, Primitive<Real> q, Vec3<Real> at) {
  { function(q, at, Real{}) } -> std::same_as<Primitive<Real>>;
};

/// A body such as a planet. Its gas keeps the state `held(at)`, and in a shell around it the gas
/// relaxes toward that state, at a rate that falls from infinity to zero. The magnetic field is
/// left alone, since a change would give it a divergence; gas at rest holds it in any case.
template <class Real, class Held>
struct InnerSphere {
  Vec3<Real> centre;
  Real radius;
  Real shell;  ///< Its thickness.
  Real rate;   ///< In its middle.
  Held held;

  /// Under the Boris correction `heavy_field` is B/(√(4π) c), whose inertia slows the drag across
  /// it.
  KOKKOS_INLINE_FUNCTION Primitive<Real> operator()(const Primitive<Real>& cell, Vec3<Real> at,
                                                    Real dt, Vec3<Real> heavy_field = {}) const {
    const Real squared = dot(at - centre, at - centre);
    if (squared > (radius + shell) * (radius + shell)) return cell;
    const Real height = math::sqrt(squared) - radius;
    const auto kept_after = [&](Real time) {
      return height > 0 ? math::exp(-rate * time * (shell - height) / height) : 0;
    };
    const Real kept = kept_after(dt);
    const Primitive<Real> goal = held(at);
    const Vec3<Real> slip = cell.velocity - goal.velocity;
    Vec3<Real> velocity = goal.velocity + kept * slip;
    if (const Real inertia = dot(heavy_field, heavy_field); inertia > 0) {
      const Vec3<Real> across = slip - dot(slip, heavy_field) / inertia * heavy_field;
      velocity =
          velocity + (kept_after(dt * cell.density / (cell.density + inertia)) - kept) * across;
    }
    return {goal.density + kept * (cell.density - goal.density), velocity, cell.magnetic,
            goal.specific_energy + kept * (cell.specific_energy - goal.specific_energy),
            cell.cleaning};
  }
};

/// The least density and pressure of an ideal gas.
template <class Real>
struct Floors {
  IdealGas<Real> gas;
  Real density;
  Real pressure;

  KOKKOS_INLINE_FUNCTION Primitive<Real> operator()(Primitive<Real> cell, Vec3<Real> /*at*/,
                                                    Real /*dt*/) const {
    if (cell.density < density) cell.density = density;
    if (gas.pressure(cell) < pressure)
      cell.specific_energy = gas.specific_energy(cell.density, pressure);
    return cell;
  }
};

namespace detail {

template <class Real, class Function>
struct CorrectionKernel {
  Function function;
  Geometry geometry;
  FieldSpan<Real> state;
  Real dt;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    write_cell(state, i, j, k,
               function(read_cell(state, i, j, k), geometry.centre<Real>(i, j, k), dt));
  }
};

template <class Real, class Function>
class PointwiseCorrection final : public Process<Real> {
 public:
  PointwiseCorrection(const Site& site, const std::string& name, const Function& function)
      : site_(site), label_("kmiso::correction::" + name), function_(function) {}

  bool finish_step(const Field<Real>& state, const StepEnd& step) override {
    for_each(label_.c_str(), site_.space, state.layout().interior(),
             CorrectionKernel<Real, Function>{function_, Geometry(site_.block), state.span(),
                                              static_cast<Real>(step.dt)});
    return true;
  }

 private:
  Site site_;
  std::string label_;
  Function function_;
};

}  // namespace detail
}  // namespace kmiso
