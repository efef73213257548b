// The default scheme. The build compiles this file once for each precision and kind of gas.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/central/differences.hpp"
#include "kmiso/schemes/central/positive_diffusion.hpp"
#include "kmiso/schemes/central/sweeps.hpp"
#include "kmiso/schemes/guarded_stages.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Gas = std::conditional_t<KMISO_STORED_GAS != 0, StoredGas, IdealGas<Real>>;
using Physics = Equations<Real, Cleaning::energetic, Gas>;

PositiveDiffusion<Real> read_diffusion(const Config& config) {
  const auto key = [&](const char* name) { return viscosity_key<Real>(config, name); };
  return {.on_smooth_flow = {key("ep") / 2, key("fh")},
          .at_jumps = {std::min<Real>(key("ep"), 0.7) / 2, std::min<Real>(key("fh"), 0.1)},
          .flow_weight = key("vv_fac"),
          .sound_weight_squared = key("cs_fac") * key("cs_fac"),
          .alfven_weight_squared = key("ca_fac") * key("ca_fac")};
}

class CentralScheme final : public Scheme<Real> {
 public:
  CentralScheme(const Config& config, const SchemeContext<Real>& context, const Gas& gas)
      : stages_(context, chosen_method(config)),
        equations_(read_equations<Physics>(config, gas)),
        diffusion_(read_diffusion(config)) {}

  double signal_speed(const Field<Real>& state) override {
    return stages_.signal_speed<SignalSpeed>(equations_, state);
  }

  StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) override {
    const Physics equations = equations_.with_cleaning_speed(plan.cleaning_speed());
    if (!stages_.run_all(state, plan, equations)) return {.rejected = &stages_.result()};

    const SchemeContext<Real>& context = stages_.context();
    const double time = plan.time + plan.dt;
    if (Gas::is_stored) {
      stages_.complete_ghosts(stages_.result(), time, GasNeed::ratios);
    } else if (stages_.wrapped_axes() == 0) {
      context.surroundings.fill_ghosts_along(context.layout.axis_of(0), stages_.result(), time, {});
    }
    const double speed = run_sweeps(stages_, state, plan, equations, diffusion_);
    if (std::isfinite(speed)) return {speed};

    stages_.floor_rounding(state);
    context.surroundings.fill_ghosts(state, time, GasNeed::both);
    return {signal_speed(state)};
  }

  const Field<Real>& idle_field() const override { return stages_.output(0); }
  Repairs repairs() const override { return stages_.repairs(); }

 private:
  GuardedStages<Physics, CentralDifferences> stages_;
  Physics equations_;
  PositiveDiffusion<Real> diffusion_;
};

}  // namespace

template <class R, class G>
std::unique_ptr<Scheme<R>> make_central_scheme(const Config& config,
                                               const SchemeContext<R>& context, const G& gas) {
  return std::make_unique<CentralScheme>(config, context, gas);
}

template std::unique_ptr<Scheme<Real>> make_central_scheme(const Config&,
                                                           const SchemeContext<Real>&, const Gas&);

}  // namespace kmiso::detail
