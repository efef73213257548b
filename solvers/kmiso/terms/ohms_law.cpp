#include "kmiso/terms/ohms_law.hpp"

#include "kmiso/terms/gradient_flux.hpp"

namespace kmiso::detail {
namespace {

/// Whistlers oscillate, and the stages have less room for that than for decay.
constexpr double hall_weight = 2;

template <class RealType, bool OnlyResistive>
struct ElectricField {
  using Real = RealType;
  // A whistler's frequency goes as k², and so doubles the error of its differences.
  static constexpr int reach = OnlyResistive ? 1 : 2;
  static constexpr Real energy_factor = per_four_pi<Real>;

  template <class T>
  struct Medium {
    T resistivity;
    T ambipolar{};
    T hall{};
    Vec3<T> field{};
  };

  VectorAccess<Real> vector;
  WholeField<Real> whole;
  const Real* density;
  typename TransportCoefficient<Real>::Span resistivity;
  typename TransportCoefficient<Real>::Span ambipolar;
  typename TransportCoefficient<Real>::Span hall;
  Real handedness;  ///< Of the storage axes.

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Medium<T> medium(std::int64_t offset) const {
    if constexpr (OnlyResistive) {
      return {resistivity.template load<T>(offset)};
    } else {
      const T volume = simd::reciprocal(Real(sqrt_four_pi) * simd::load<T>(density + offset));
      return {resistivity.template load<T>(offset),
              per_four_pi<Real> * ambipolar.template load<T>(offset),
              hall.template load<T>(offset) * volume, whole.template load<T>(offset)};
    }
  }

  template <int Axis, class T>
  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> flux(const Medium<T>& left, const Medium<T>& right,
                                           const Vec3<T>& /*mean*/,
                                           const Vec3<Vec3<T>>& slopes) const {
    constexpr Real half = 0.5;
    const Vec3<T> curl{slopes.y.z - slopes.z.y, slopes.z.x - slopes.x.z, slopes.x.y - slopes.y.x};
    Vec3<T> electric = (half * (left.resistivity + right.resistivity)) * curl;
    if constexpr (!OnlyResistive) {
      const Vec3<T> field = simd::all<T>(half) * (left.field + right.field);
      const Vec3<T> push = cross(curl, field);
      electric = scale_add(handedness * half * (left.hall + right.hall), push, electric) +
                 cross((half * (left.ambipolar + right.ambipolar)) * field, push);
    }
    Vec3<T> flux;
    flux[(Axis + 1) % 3] = electric[(Axis + 2) % 3];
    flux[(Axis + 2) % 3] = -electric[(Axis + 1) % 3];
    return flux;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T diffusivity(std::int64_t offset) const {
    const Medium<T> own = medium<T>(offset);
    const T squared = dot(own.field, own.field);
    const T sum = own.resistivity + own.ambipolar * squared +
                  Real(hall_weight) * own.hall * simd::sqrt(squared);
    // The wider difference is steeper on the shortest waves.
    return OnlyResistive ? own.resistivity : Real(4.0 / 3) * sum;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void add(const RateAccess<Real>& rates, std::int64_t offset,
                                              T power, const Vec3<T>& induction) {
    rates.add(offset, power, Vec3<T>{}, induction);
  }
};

template <class Real>
class OhmsLaw final : public Process<Real> {
 public:
  OhmsLaw(const ProcessContext& context, const OhmsCoefficients<Real>& varying)
      : site_(context.site),
        cfl_number_(context.config.get<double>("mhd.resistivity.cfl_number")),
        resistivity_(context, "resistivity", "mhd.resistivity.eta", varying.resistivity),
        ambipolar_(context, "ambipolar coefficient", "mhd.ambipolar.alpha", varying.ambipolar),
        hall_(context, "Hall length", "mhd.hall.length", varying.hall),
        peak_(site_.space) {
    const bool has_hall = hall_.varies() || hall_.uniform() > 0;
    is_only_resistive_ = !has_hall && !ambipolar_.varies() && ambipolar_.uniform() == 0;
    if (has_hall && context.config.get<std::string>("mhd.time_integrator") == "rk2") {
      throw context.config.error(
          "mhd.time_integrator",
          "must be rk3 or rk4 with the Hall term, whose whistlers grow under rk2");
    }
  }

  void link(const Links<Real>& links) override { background_ = links.background_field; }

  double prepare(const Field<Real>& state, double time) override {
    if (is_only_resistive_ && !resistivity_.varies()) {
      return cfl_number_ / (resistivity_.uniform() * site_.block.grid().inverse_square_spacing());
    }
    for (const auto* const part : {&resistivity_, &ambipolar_, &hall_})
      part->update_and_check(state, time);
    declare_traffic(state.interior_bytes(4));
    return cfl_number_ / (is_only_resistive_
                              ? diffusion_rate(site_, state.layout(), law<true>(state), peak_)
                              : diffusion_rate(site_, state.layout(), law<false>(state), peak_));
  }

  void add_rates(const typename Process<Real>::Task& task) const override {
    int words = (is_only_resistive_ ? 11 : 12) + (task.first ? 0 : 7);
    for (const auto* const part : {&resistivity_, &ambipolar_, &hall_}) {
      part->update(task.state, task.time);
      words += part->varies() ? 1 : 0;
    }
    declare_traffic(task.state.interior_bytes(words));
    if (is_only_resistive_)
      return add_gradient_flux("kmiso::resistivity", site_, law<true>(task.state), task, peak_);
    add_gradient_flux("kmiso::ohms_law", site_, law<false>(task.state), task, peak_);
  }

 private:
  template <bool OnlyResistive>
  ElectricField<Real, OnlyResistive> law(const Field<Real>& state) const {
    const bool is_right_handed = state.layout().axis_of(1) == (state.layout().axis_of(0) + 1) % 3;
    return {{state, slot::magnetic},
            {state, background_},
            state.origin(slot::density),
            resistivity_.span(),
            ambipolar_.span(),
            hall_.span(),
            is_right_handed ? Real(1) : Real(-1)};
  }

  Site site_;
  double cfl_number_;
  TransportCoefficient<Real> resistivity_;
  TransportCoefficient<Real> ambipolar_;
  TransportCoefficient<Real> hall_;
  bool is_only_resistive_;
  const Field<Real>* background_ = nullptr;
  Peak<Real> peak_;
};

}  // namespace

Schema ohms_law_keys() {
  return {
      Key::real("mhd.resistivity.eta", "A uniform magnetic diffusivity, added to the problem's own")
          .at_least(0)
          .by_default("0"),
      Key::real(
          "mhd.resistivity.cfl_number",
          "The step is at most this over η Σ 1/Δ², where η includes the ambipolar and Hall terms. "
          "Beyond the bound it would be unstable")
          .above(0)
          .at_most(0.69)
          .by_default("0.5"),
      Key::real("mhd.ambipolar.alpha",
                "α of the [ambipolar](physics.md#ohms-law) diffusivity αB²/4π")
          .at_least(0)
          .by_default("0"),
      Key::real(
          "mhd.hall.length",
          "ℓ of the [Hall term](physics.md#ohms-law): the ions' inertial length at a density of 1")
          .at_least(0)
          .by_default("0")};
}

template <class Real>
ProcessPlan<Real> ohms_law(const OhmsCoefficients<Real>& varying) {
  const int fields =
      (varying.resistivity ? 1 : 0) + (varying.ambipolar ? 1 : 0) + (varying.hall ? 1 : 0);
  return {.changes = RateCount::all,
          .bytes = components_of<Real>(fields),
          .make =
              [varying](const ProcessContext& context) {
                return std::make_unique<OhmsLaw<Real>>(context, varying);
              },
          .conserves = true};
}

template ProcessPlan<float> ohms_law(const OhmsCoefficients<float>&);
template ProcessPlan<double> ohms_law(const OhmsCoefficients<double>&);

}  // namespace kmiso::detail
