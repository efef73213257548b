// MISO's scheme. The build compiles this file once for each KMISO_REAL.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/central/differences.hpp"
#include "kmiso/schemes/central/miso_kernels.hpp"
#include "kmiso/schemes/central/sweeps.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Physics = Equations<Real, Cleaning::plain>;

/// The sweeps need the viscosity speed in the first ghost layer too.
void extend_speed(const ExecutionSpace& space, const Physics& equations,
                  const SpeedSum<Real>& speed_sum, const Field<Real>& state,
                  const Field<Real>& speed) {
  const Layout& layout = state.layout();
  const StateAccess<Real> cells(state);
  const FieldSpan<Real> span = speed.span();
  Real* const speeds = speed.origin(0);
  for (int storage_axis = 0; storage_axis < layout.dimensions(); ++storage_axis) {
    const int axis = layout.axis_of(storage_axis);
    const std::int64_t across = (layout.cells(axis) + 1) * layout.stride(axis);
    for_each(
        "kmiso::viscosity_speed", space, layout.interior().with(axis, -1, 0), 2,
        KOKKOS_LAMBDA(int side, int i, int j, int k) {
          const std::int64_t offset = span.offset(0, i, j, k) + side * across;
          speeds[offset] = speed_sum(equations, cells.load<Real>(offset));
        });
  }
}

class MisoScheme final : public Scheme<Real> {
 public:
  MisoScheme(const Config& config, const SchemeContext<Real>& context)
      : stages_(context, chosen_method(config)),
        speed_("kmiso::viscosity_speed", context.space, context.layout, 1),
        gas_(config.get<double>("eos.gm")),
        diffusion_{speed_.origin(0),
                   {viscosity_key<Real>(config, "ep") / 2, viscosity_key<Real>(config, "fh")}},
        speed_sum_{viscosity_key<Real>(config, "cs_fac"), viscosity_key<Real>(config, "vv_fac"),
                   viscosity_key<Real>(config, "ca_fac")} {}

  double signal_speed(const Field<Real>& state) override {
    stages_.measure<SpeedSum<Real>>(Physics{gas_}, state, state);
    return stages_.take_peak();
  }

  StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) override {
    const Physics equations{gas_, static_cast<Real>(plan.cleaning_speed())};
    for (int stage = 0; stage <= stages_.last(); ++stage) {
      const double duration = stages_.method().stages[stage].share * plan.dt;
      const MisoEnding<Real> ending{StateAccess<Real>(stages_.output(stage)),
                                    static_cast<Real>(cleaning_damping(plan, duration)), speed_sum_,
                                    stage == stages_.last() ? speed_.origin(0) : nullptr};
      stages_.run<CentralDifferences>(stage, state, plan, equations, ending);
    }
    const Field<Real>& result = stages_.output(stages_.last());
    stages_.context().surroundings.fill_ghosts(result, plan.time + plan.dt);
    extend_speed(stages_.context().space, equations, speed_sum_, result, speed_);
    return {run_sweeps(stages_, state, plan, equations, diffusion_)};
  }

 private:
  Stages<Real> stages_;
  Field<Real> speed_;
  IdealGas<Real> gas_;
  MisoDiffusion<Real> diffusion_;
  SpeedSum<Real> speed_sum_;
};

}  // namespace

std::unique_ptr<Scheme<Real>> make_miso_scheme(const Config& config,
                                               const SchemeContext<Real>& context) {
  return std::make_unique<MisoScheme>(config, context);
}

}  // namespace kmiso::detail
