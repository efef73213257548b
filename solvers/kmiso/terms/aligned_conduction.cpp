#include "kmiso/terms/aligned_conduction.hpp"

#include <fmt/format.h>

#include "kmiso/boundaries/ghost_filler.hpp"
#include "kmiso/core/packed_loops.hpp"
#include "kmiso/core/sums.hpp"
#include "kmiso/physics/keys.hpp"
#include "kmiso/terms/aligned_flux.hpp"

namespace kmiso::detail {
namespace {

/// At the very limit, the shortest waves would not decay.
constexpr double stable_share = 0.9;
/// Of an Euler step: only rounding can take so short a step out of bounds.
constexpr double shortest_reach = 0.1;
constexpr double most_super_steps = 1e5;

/// to = from, within bounds.
template <class Real>
struct CopyWithin {
  FieldSpan<Real> from;
  FieldSpan<Real> to;
  Real least;
  Real most;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    to(0, i, j, k) = simd::min(most, simd::max(least, from(0, i, j, k)));
  }
};

template <class Real>
struct Extremes {
  FieldSpan<Real> values;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k, Maxima<2>& maxima) const {
    maxima.add(0, -values(0, i, j, k));
    maxima.add(1, values(0, i, j, k));
  }
};

/// The first-order Runge-Kutta-Legendre method (Meyer, Balsara & Aslam 2014), whose s stages span
/// s(s + 1)/2 Euler steps. A super-step that makes a new extreme is taken again, shorter.
template <class Real>
class AlignedConduction final : public Process<Real> {
 public:
  AlignedConduction(const ProcessContext& context, const FaceFlags& is_fixed)
      : site_(context.site),
        layout_(context.layout),
        now_("kmiso::conduction::now", site_.space, layout_, 1),
        before_("kmiso::conduction::before", site_.space, layout_, 1),
        paths_("kmiso::conduction::paths", site_.space, layout_, layout_.dimensions()),
        energy_ghosts_(site_, layout_, 1, read_halo_path(context.config)),
        path_ghosts_(site_, layout_, 3, read_halo_path(context.config)),
        peak_(site_.space) {
    const Config& config = context.config;
    const auto key = [&](const std::string& name) {
      return config.get<double>("conduction.parallel." + name);
    };
    longest_reach_ = key("max_stages") * (key("max_stages") + 1) / 2;
    power_ = key("exponent") / 2;
    log_factor_ = std::log(key("kappa")) / 2 - (power_ + 0.5) * std::log(specific_heat(config));
    if (key("saturation") > 0)
      per_saturation_ =
          1 / (5 * key("saturation") * std::pow(config.get<double>("eos.gm") - 1, 1.5));
    for (int face = 0; face < 6; ++face) {
      if (is_fixed[face]) energy_ghosts_.set(face, fixed_boundary<Real>(nullptr));
      path_ghosts_.set(face, [insulates = !is_fixed[face]](const BoundaryTask<Real>& task) {
        // The paths of a cell and its image then cancel on the face.
        if (insulates) mirror_all(task.space, task.slab, task.state, -1);
      });
    }
  }

  void link(const Links<Real>& links) override { background_ = links.background_field; }

  bool finish_step(const Field<Real>& state, const StepEnd& step) override {
    const ProfilingRegion region("kmiso::conduction");
    const Field<Real> energy = state.slice(slot::energy);
    double reach = longest_reach_;
    for (double left = step.dt; left > 0;) {
      copy(energy, now_, layout_.with_ghosts(), {-HUGE_VAL, HUGE_VAL});
      energy_ghosts_.fill(now_);
      const std::array<double, 2> bounds = extremes(layout_.with_ghosts(1));
      if (!(bounds[0] > 0)) throw RunError("conduction needs a positive temperature");
      const double rate = find_paths(state) / stable_share;
      if (!(left * rate <= most_super_steps * longest_reach_)) {
        throw RunError(fmt::format(
            "conduction along the field would need {:.1g} explicit steps for this one. Check "
            "conduction.parallel.kappa and eos.gas_constant, or raise "
            "conduction.parallel.max_stages",
            left * rate));
      }
      const double span = left / std::max(std::ceil(left * rate / reach), 1.0);
      super_step(state, span, span * rate);
      const std::array<double, 2> reached = extremes(layout_.interior());
      constexpr double rounding = 32 * std::numeric_limits<Real>::epsilon();
      const bool is_within =
          reached[0] >= bounds[0] * (1 - rounding) && reached[1] <= bounds[1] * (1 + rounding);
      if (!is_within && span * rate > shortest_reach) {
        reach = span * rate / 4;
        continue;
      }
      copy(now_, energy, layout_.interior(), bounds);
      left -= span;
      reach = std::min(2 * reach, longest_reach_);
    }
    return true;
  }

 private:
  void copy(const Field<Real>& from, const Field<Real>& to, const Box& cells,
            const std::array<double, 2>& bounds) const {
    declare_traffic(from.interior_bytes(2));
    for_each("kmiso::conduction::copy", site_.space, cells,
             CopyWithin<Real>{from.span(), to.span(), static_cast<Real>(bounds[0]),
                              static_cast<Real>(bounds[1])});
  }

  /// The least and the largest energy on any rank. NaN counts as beyond all bounds.
  std::array<double, 2> extremes(const Box& cells) const {
    declare_traffic(now_.interior_bytes(1));
    const Maxima<2> own = reduce<Kokkos::Sum<Maxima<2>>>("kmiso::conduction::extremes", site_.space,
                                                         cells, Extremes<Real>{now_.span()});
    const auto on_all = [&](int n) {
      return site_.ranks.max(std::isnan(own.largest(n)) ? HUGE_VAL : own.largest(n));
    };
    return {-on_all(0), on_all(1)};
  }

  Real* path(int axis) const { return axis < layout_.dimensions() ? paths_.origin(axis) : nullptr; }

  ConductionRate<Real> medium(const Field<Real>& state) const {
    return {state.origin(slot::density),
            {path(0), path(1), path(2)},
            StencilRange(layout_),
            {site_.block, layout_},
            layout_.dimensions()};
  }

  /// Returns the inverse of the longest Euler step.
  double find_paths(const Field<Real>& state) const {
    const ConductionRate<Real> rate = medium(state);
    Box cells{{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < rate.dimensions; ++axis)
      cells = cells.with(axis, -1, rate.range.extent[axis] + 1);
    declare_traffic(state.interior_bytes(5 + rate.dimensions));
    for_each_packed<Real>("kmiso::conduction::paths", site_.space, cells, 0,
                          PathKernel<Real>{{state, background_},
                                           rate.density,
                                           now_.origin(0),
                                           {path(0), path(1), path(2)},
                                           rate.range,
                                           rate.widths,
                                           rate.dimensions,
                                           static_cast<Real>(log_factor_),
                                           static_cast<Real>(power_),
                                           static_cast<Real>(per_saturation_)});
    path_ghosts_.fill(paths_);
    declare_traffic(state.interior_bytes(1 + rate.dimensions));
    for_each_pack("kmiso::conduction::rate", site_.space, layout_, rate, peak_);
    return site_.ranks.max(peak_.take(site_.space));
  }

  /// Advances `now_` by a span that is `reach` Euler steps long.
  void super_step(const Field<Real>& state, double span, double reach) {
    const int stages = std::max(static_cast<int>(std::ceil((std::sqrt(1 + 8 * reach) - 1) / 2)), 1);
    for (int stage = 1; stage <= stages; ++stage) {
      if (stage > 1) energy_ghosts_.fill(now_);
      const double momentum = (stage - 1.0) / stage;
      const double duration = (1 + momentum) * 2 * span / (stages * (stages + 1));
      declare_traffic(state.interior_bytes((stage > 1 ? 4 : 3) + layout_.dimensions()));
      with_axis(layout_.dimensions() - 1, [&](auto last_axis) {
        const ConductionStage<Real, decltype(last_axis)::value + 1> kernel{
            medium(state), now_.origin(0), before_.origin(0), static_cast<Real>(momentum),
            static_cast<Real>(duration)};
        for_each_stencil("kmiso::conduction::stage", site_.space, layout_, kernel, peak_);
      });
      std::swap(now_, before_);
    }
  }

  Site site_;
  Layout layout_;
  double longest_reach_;
  double power_;
  double log_factor_;
  double per_saturation_ = 0;
  const Field<Real>* background_ = nullptr;
  Field<Real> now_;
  Field<Real> before_;
  Field<Real> paths_;
  GhostFiller<Real> energy_ghosts_;
  GhostFiller<Real> path_ghosts_;
  Peak<Real> peak_;
};

}  // namespace

Schema aligned_conduction_keys() {
  return {
      Key::real("conduction.parallel.kappa",
                "κ₀ of a [heat flux along the field](corona.md#conduction-along-the-field), −κ₀Tⁿ "
                "b b·∇T. Spitzer's is about 1e-6 in CGS units")
          .at_least(0)
          .by_default("0"),
      Key::real("conduction.parallel.exponent", "Its n")
          .at_least(-10)
          .at_most(10)
          .by_default("2.5"),
      Key::real("conduction.parallel.saturation",
                "φ of the saturated flux 5φρ(p/ρ)^(3/2); 0 for no saturation")
          .at_least(0)
          .by_default("1"),
      Key::integer("conduction.parallel.max_stages",
                   "Of a super-step. More are faster where conduction is stiff, and less accurate")
          .at_least(1)
          .at_most(1000)
          .by_default("16")};
}

template <class Real>
ProcessPlan<Real> aligned_conduction(const FaceFlags& is_fixed) {
  return {RateCount::none, components_of<Real>(5), [is_fixed](const ProcessContext& context) {
            return std::make_unique<AlignedConduction<Real>>(context, is_fixed);
          }};
}

template ProcessPlan<float> aligned_conduction(const FaceFlags&);
template ProcessPlan<double> aligned_conduction(const FaceFlags&);

}  // namespace kmiso::detail
