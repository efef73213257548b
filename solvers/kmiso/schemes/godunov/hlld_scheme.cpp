// The Godunov scheme. The build compiles this file once for each KMISO_REAL.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/godunov/fluxes.hpp"
#include "kmiso/schemes/godunov/reconstruction.hpp"
#include "kmiso/schemes/guarded_stages.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Physics = Equations<Real, Cleaning::energetic>;

template <class Reconstruction>
class HlldScheme final : public Scheme<Real> {
 public:
  HlldScheme(const Config& config, const SchemeContext<Real>& context)
      : stages_(context, chosen_method(config)), gas_(config.get<double>("eos.gm")) {}

  double signal_speed(const Field<Real>& state) override {
    stages_.template measure<SignalSpeed>(Physics{gas_}, state, state);
    return stages_.take_peak();
  }

  StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) override {
    const Physics equations{gas_, static_cast<Real>(plan.cleaning_speed())};
    if (!stages_.run_all(state, plan, equations)) return {.rejected = &stages_.result()};
    stages_.template measure<SignalSpeed>(equations, stages_.result(), state);
    stages_.context().surroundings.fill_ghosts(state, plan.time + plan.dt);
    return {stages_.take_peak()};
  }

  Repairs repairs() const override { return stages_.repairs(); }

 private:
  GuardedStages<Physics, GodunovFluxes<Reconstruction>> stages_;
  IdealGas<Real> gas_;
};

}  // namespace

std::unique_ptr<Scheme<Real>> make_hlld_scheme(const Config& config,
                                               const SchemeContext<Real>& context) {
  if (uses_weno(config)) return std::make_unique<HlldScheme<WenoZ>>(config, context);
  return std::make_unique<HlldScheme<PiecewiseLinear>>(config, context);
}

}  // namespace kmiso::detail
