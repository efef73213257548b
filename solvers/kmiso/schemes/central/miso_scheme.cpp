// MISO's scheme. The build compiles this file once for each KMISO_REAL.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/central/central_step.hpp"
#include "kmiso/schemes/central/miso_kernels.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Physics = Equations<Real>;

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

Real viscosity_key(const Config& config, const std::string& name) {
  return config.get<Real>("mhd.artificial_viscosity." + name);
}

class MisoScheme final : public Scheme<Real> {
 public:
  MisoScheme(const Config& config, const SchemeContext<Real>& context)
      : step_(context),
        speed_("kmiso::viscosity_speed", context.space, context.layout, 1),
        gas_(config.get<double>("eos.gm")),
        limiter_{viscosity_key(config, "ep") / 2, viscosity_key(config, "fh")},
        speed_sum_{viscosity_key(config, "cs_fac"), viscosity_key(config, "vv_fac"),
                   viscosity_key(config, "ca_fac")} {}

  double signal_speed(const Field<Real>& state) override {
    return largest_speed(step_.context().space, state, Physics{gas_}, SpeedSum<Real>{});
  }

  double advance(const Field<Real>& state, const StepPlan& plan) override {
    const SchemeContext<Real>& context = step_.context();
    const Physics equations{gas_, static_cast<Real>(cleaning_share * plan.signal_speed)};
    for (int stage = 0; stage < 4; ++stage) {
      const double duration = CentralStep<Real>::shares[stage] * plan.dt;
      const MisoStageEnding<Real> ending{StateAccess<Real>(step_.stage_output(stage)),
                                         static_cast<Real>(cleaning_damping(plan, duration)),
                                         speed_sum_, stage == 3 ? speed_.origin(0) : nullptr};
      step_.run_stage(stage, state, plan, equations, ending);
    }
    const double end_time = plan.time + plan.dt;
    context.surroundings.fill_ghosts(step_.stage_output(3), end_time);
    extend_speed(context.space, equations, speed_sum_, step_.stage_output(3), speed_);

    const Vec3<Real> courant = courant_factors(context, plan.dt);
    return step_.run_sweeps(state, end_time, [&](auto axis, auto input, auto output, bool is_last) {
      return MisoSweep<Physics, decltype(axis)::value>{
          equations, input, output, speed_.origin(0), limiter_, courant[axis], is_last};
    });
  }

 private:
  CentralStep<Real> step_;
  Field<Real> speed_;
  IdealGas<Real> gas_;
  Limiter<Real> limiter_;
  SpeedSum<Real> speed_sum_;
};

}  // namespace

std::unique_ptr<Scheme<Real>> make_miso_scheme(const Config& config,
                                               const SchemeContext<Real>& context) {
  return std::make_unique<MisoScheme>(config, context);
}

}  // namespace kmiso::detail
