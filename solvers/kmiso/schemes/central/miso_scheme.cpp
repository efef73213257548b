// MISO's scheme. The build compiles this file once for each precision and kind of gas.
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/schemes/central/differences.hpp"
#include "kmiso/schemes/central/miso_kernels.hpp"
#include "kmiso/schemes/central/sweeps.hpp"

namespace kmiso::detail {
namespace {

using Real = KMISO_REAL;
using Gas = std::conditional_t<KMISO_STORED_GAS != 0, StoredGas, IdealGas<Real>>;
using Physics = Equations<Real, Cleaning::plain, Gas>;

struct ViscositySpeed {
  Physics equations;
  SpeedSum<Real> speed_sum;
  StateAccess<Real> cells;
  FieldSpan<Real> speeds;
  std::int64_t between_copies;

  KOKKOS_FUNCTION void operator()(int copy, int i, int j, int k) const {
    const std::int64_t offset = speeds.offset(0, i, j, k) + copy * between_copies;
    (&speeds(0, 0, 0, 0))[offset] =
        speed_sum(equations, cells.load_with_gas<Physics, Real>(offset));
  }
};

/// The sweeps need the viscosity speed in the first ghost layer too. A stage cannot find that of a
/// stored gas at all.
void complete_speed(const ExecutionSpace& space, const Physics& equations,
                    const SpeedSum<Real>& speed_sum, const Field<Real>& state,
                    const Field<Real>& speed) {
  const Layout& layout = state.layout();
  ViscositySpeed kernel{equations, speed_sum, StateAccess<Real>(state), speed.span(), 0};
  if (Gas::is_stored) for_each("kmiso::viscosity_speed", space, layout.interior(), 1, kernel);
  for (int storage_axis = 0; storage_axis < layout.dimensions(); ++storage_axis) {
    const int axis = layout.axis_of(storage_axis);
    kernel.between_copies = (layout.cells(axis) + 1) * layout.stride(axis);
    for_each("kmiso::viscosity_speed", space, layout.interior().with(axis, -1, 0), 2, kernel);
  }
}

class MisoScheme final : public Scheme<Real> {
 public:
  MisoScheme(const Config& config, const SchemeContext<Real>& context, const Gas& gas)
      : stages_(context, chosen_method(config)),
        speed_("kmiso::viscosity_speed", context.space, context.layout, 1),
        equations_(read_equations<Physics>(config, gas)),
        diffusion_{speed_.origin(0),
                   {viscosity_key<Real>(config, "ep") / 2, viscosity_key<Real>(config, "fh")}},
        speed_sum_{viscosity_key<Real>(config, "cs_fac"), viscosity_key<Real>(config, "vv_fac"),
                   viscosity_key<Real>(config, "ca_fac")} {}

  double signal_speed(const Field<Real>& state) override {
    return stages_.signal_speed<SpeedSum<Real>>(equations_, state);
  }

  StepOutcome<Real> advance(const Field<Real>& state, const StepPlan& plan) override {
    const Physics equations = equations_.with_cleaning_speed(plan.cleaning_speed());
    for (int stage = 0; stage <= stages_.last(); ++stage) {
      const double duration = stages_.method().stages[stage].share * plan.dt;
      const MisoEnding<Real> ending{stages_.to(stages_.output(stage)),
                                    static_cast<Real>(cleaning_damping(plan, duration)), speed_sum_,
                                    stage == stages_.last() ? speed_.origin(0) : nullptr};
      stages_.run<CentralDifferences>(stage, state, plan, equations, ending);
    }
    const Field<Real>& result = stages_.output(stages_.last());
    stages_.complete_ghosts(result, plan.time + plan.dt, GasNeed::both);
    complete_speed(stages_.context().space, equations, speed_sum_, result, speed_);
    return {run_sweeps(stages_, state, plan, equations, diffusion_)};
  }

  const Field<Real>& idle_field() const override { return stages_.output(0); }

 private:
  Stages<Real> stages_;
  Field<Real> speed_;
  Physics equations_;
  MisoDiffusion<Real> diffusion_;
  SpeedSum<Real> speed_sum_;
};

}  // namespace

template <class R, class G>
std::unique_ptr<Scheme<R>> make_miso_scheme(const Config& config, const SchemeContext<R>& context,
                                            const G& gas) {
  return std::make_unique<MisoScheme>(config, context, gas);
}

template std::unique_ptr<Scheme<Real>> make_miso_scheme(const Config&, const SchemeContext<Real>&,
                                                        const Gas&);

}  // namespace kmiso::detail
