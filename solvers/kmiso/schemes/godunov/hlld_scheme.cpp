// The Godunov scheme. The build compiles this file once for each precision and kind of gas.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/godunov/fluxes.hpp"
#include "kmiso/schemes/godunov/reconstruction.hpp"
#include "kmiso/schemes/guarded_stages.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Gas = std::conditional_t<KMISO_STORED_GAS != 0, StoredGas, IdealGas<Real>>;
using Physics = Equations<Real, Cleaning::energetic, Gas>;

template <class Fluxes>
class HlldScheme final : public Scheme<Real> {
 public:
  HlldScheme(const Config& config, const SchemeContext<Real>& context, const Gas& gas)
      : stages_(context, chosen_method(config)), equations_(read_equations<Physics>(config, gas)) {}

  double signal_speed(const Field<Real>& state) override {
    return stages_.template signal_speed<SignalSpeed>(equations_, state);
  }

  StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) override {
    const Physics equations = equations_.with_cleaning_speed(plan.cleaning_speed());
    if (!stages_.run_all(state, plan, equations)) return {.rejected = &stages_.result()};
    const SchemeContext<Real>& context = stages_.context();
    if (Gas::is_stored) {
      Kokkos::deep_copy(context.space, state.storage(), stages_.result().storage());
      context.surroundings.fill_ghosts(state, plan.time + plan.dt, GasNeed::both);
      return {signal_speed(state)};
    }
    stages_.template measure<SignalSpeed>(equations, stages_.result(), state);
    stages_.complete_ghosts(state, plan.time + plan.dt, GasNeed::both);
    return {stages_.take_peak()};
  }

  const Field<Real>& idle_field() const override { return stages_.output(0); }
  Repairs repairs() const override { return stages_.repairs(); }

 private:
  GuardedStages<Physics, Fluxes> stages_;
  Physics equations_;
};

template <class Reconstruction>
std::unique_ptr<Scheme<Real>> make_with(const Config& config, const SchemeContext<Real>& context,
                                        const Gas& gas) {
  if (context.block.grid().is_stretched() || context.is_hydrostatic || is_isothermal(config) ||
      per_light_squared(config) > 0) {
    return std::make_unique<HlldScheme<GodunovFluxes<Reconstruction, false>>>(config, context, gas);
  }
  return std::make_unique<HlldScheme<GodunovFluxes<Reconstruction, true>>>(config, context, gas);
}

}  // namespace

template <class R, class G>
std::unique_ptr<Scheme<R>> make_hlld_scheme(const Config& config, const SchemeContext<R>& context,
                                            const G& gas) {
  if (uses_weno(config)) return make_with<WenoZ>(config, context, gas);
  return make_with<PiecewiseLinear>(config, context, gas);
}

template std::unique_ptr<Scheme<Real>> make_hlld_scheme(const Config&, const SchemeContext<Real>&,
                                                        const Gas&);

}  // namespace kmiso::detail
