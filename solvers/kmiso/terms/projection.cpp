#include "kmiso/terms/projection.hpp"

#include "kmiso/boundaries/boundary.hpp"
#include "kmiso/core/geometry.hpp"
#include "kmiso/core/halo.hpp"
#include "kmiso/terms/elliptic_keys.hpp"

namespace kmiso::detail {
namespace {

using FaceSigns = std::array<std::array<int, 2>, 3>;

/// Central differences over all ghost layers. On smooth fields these are what each scheme applies.
struct WideDifference {
  Vec3<int> is_active;
  Vec3<double> per_width;
  Geometry geometry;
  int reach;

  WideDifference(const Decomposition& block, const Layout& layout)
      : geometry(block), reach(layout.ghosts(layout.axis_of(0))) {
    const Grid& grid = block.grid();
    for (int axis = 0; axis < 3; ++axis) {
      is_active[axis] = grid[axis].active() ? 1 : 0;
      per_width[axis] = 1 / grid[axis].spacing();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(const FieldSpan<const double>& values, int c,
                                                int axis, int i, int j, int k) const {
    const Vec3<int> way = with_component<int>({}, axis, is_active[axis]);
    const auto jump = [&](int n) {
      return values(c, i + n * way.x, j + n * way.y, k + n * way.z) -
             values(c, i - n * way.x, j - n * way.y, k - n * way.z);
    };
    return per_width[axis] * geometry.fineness(axis, Vec3<int>{i, j, k}[axis]) *
           (reach == 2 ? (8 * jump(1) - jump(2)) * (1.0 / 12)
                       : (45 * jump(1) - 9 * jump(2) + jump(3)) * (1.0 / 60));
  }
};

struct Gradient {
  WideDifference difference;
  FieldSpan<const double> scalar;
  FieldSpan<double> vector;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    KMISO_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      vector(axis, i, j, k) = difference(scalar, 0, axis, i, j, k);
  }
};

/// Times the cell's volume, which keeps the operator symmetric.
struct Divergence {
  WideDifference difference;
  FieldSpan<const double> vector;
  FieldSpan<double> scalar;
  double sign;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    scalar(0, i, j, k) = sign * difference.geometry.relative_volume(i, j, k) *
                         (difference(vector, 0, 0, i, j, k) + difference(vector, 1, 1, i, j, k) +
                          difference(vector, 2, 2, i, j, k));
  }
};

/// Copies the magnetic field, and sums its squares.
template <class Real>
struct TakeField {
  FieldSpan<const Real> state;
  FieldSpan<double> vector;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k, double& squares) const {
    for (int c = 0; c < 3; ++c) {
      const double value = vector(c, i, j, k) = state(slot::magnetic + c, i, j, k);
      squares += value * value;
    }
  }
};

template <class Real>
struct AddToField {
  FieldSpan<const double> vector;
  FieldSpan<Real> state;

  KOKKOS_INLINE_FUNCTION void operator()(int c, int i, int j, int k) const {
    Real& field = state(slot::magnetic + c, i, j, k);
    field = static_cast<Real>(field + vector(c, i, j, k));
  }
};

/// Solves −D·Dλ = D·B, and adds Dλ. That operator also has checkerboards as null modes, which a
/// multigrid cannot see, so the iteration has no preconditioner.
template <class Real>
class Projection final : public Process<Real> {
 public:
  Projection(const ProcessContext& context, const FaceSigns& normal_signs)
      : site_(context.site),
        settings_(read_elliptic_settings(context.config, "projection", "the projection")),
        is_at_start_(context.config.get<bool>("projection.at_start")),
        interval_(context.config.get<std::int64_t>("projection.steps")),
        normal_signs_(normal_signs),
        layout_(layout_of<double>(site_.block)),
        difference_(site_.block, layout_),
        halo_(site_.space, site_.ranks, site_.block, layout_, 1, settings_.halo_path),
        gradients_(site_, layout_),
        scalar_(make_vector("kmiso::projection::scalar", site_.space, layout_)),
        vector_(make_vector("kmiso::projection::vector", site_.space, layout_, 3)) {}

  void start(const Field<Real>& state) override {
    if (is_at_start_) project(state);
  }

  bool finish_step(const Field<Real>& state, const StepEnd& step) override {
    if (interval_ == 0 || step.number % interval_ != 0) return false;
    project(state);
    return true;
  }

 private:
  void project(const Field<Real>& state) const {
    const ProfilingRegion region("kmiso::projection");
    std::array squares = {
        reduce<Kokkos::Sum<double>>("kmiso::projection::take", site_.space, layout_.interior(),
                                    TakeField<Real>{state.const_span(), vector_.span()})};
    site_.ranks.sum(squares);
    find_divergence(1, gradients_.right_side());
    Kokkos::deep_copy(site_.space, scalar_.storage(), 0);
    const auto multiply = [&](const Field<double>& from, const Field<double>& to) {
      find_gradient(from);
      find_divergence(-1, to);
    };
    const double clean =
        settings_.tolerance * std::sqrt(squares[0]) / site_.block.grid().smallest_spacing();
    gradients_.solve(
        {settings_.name.c_str(), multiply, nullptr, 0, clean, settings_.most_iterations}, scalar_);
    find_gradient(scalar_);
    for_each("kmiso::projection::add", site_.space, layout_.interior(), 3,
             AddToField<Real>{vector_.const_span(), state.span()});
  }

  void find_gradient(const Field<double>& scalar) const {
    for (int axis = 0; axis < 3; ++axis) fill_ghosts(scalar, axis, -1);
    declare_traffic(vector_.interior_bytes(4));
    for_each("kmiso::projection::gradient", site_.space, layout_.interior(),
             Gradient{difference_, scalar.const_span(), vector_.span()});
  }

  void find_divergence(double sign, const Field<double>& scalar) const {
    for (int axis = 0; axis < 3; ++axis) fill_ghosts(vector_.slice(axis), axis, 1);
    declare_traffic(vector_.interior_bytes(4));
    for_each("kmiso::projection::divergence", site_.space, layout_.interior(),
             Divergence{difference_, vector_.const_span(), scalar.span(), sign});
  }

  /// `parity` is 1 for the normal field, and −1 for the scalar whose slope that is.
  void fill_ghosts(const Field<double>& field, int axis, int parity) const {
    halo_.exchange(field, axis);
    for (const Side side : {Side::lower, Side::upper}) {
      if (layout_.ghosts(axis) == 0 || site_.block.neighbour(axis, side)) continue;
      mirror_all(site_.space, GhostSlab(layout_, axis, side), field,
                 parity * normal_signs_[axis][static_cast<int>(side)]);
    }
  }

  Site site_;
  EllipticSettings settings_;
  bool is_at_start_;
  std::int64_t interval_;
  FaceSigns normal_signs_;
  Layout layout_;
  WideDifference difference_;
  Halo<double> halo_;
  ConjugateGradients gradients_;
  Field<double> scalar_;
  Field<double> vector_;
};

}  // namespace

Schema projection_keys() {
  return {
      Key::boolean(
          "projection.at_start",
          "[Project](elliptic.md#projection) ∇·B out of the initial state. A resumed run has none")
          .by_default("false"),
      Key::integer("projection.steps", "Steps between projections; 0 for none")
          .at_least(0)
          .by_default("0"),
      Key::real("projection.tolerance", "The rms ∇·B that is left, over the rms B per cell width")
          .at_least(1e-14)
          .at_most(0.1)
          .by_default("1e-10"),
      Key::integer("projection.max_iters", "The run fails if a projection needs more iterations")
          .at_least(1)
          .at_most(1e9)
          .by_default("100000")};
}

template <class Real>
ProcessPlan<Real> projection(const FaceSigns& normal_signs) {
  return {RateCount::none,
          [](const Config& /*config*/, const Decomposition& block) {
            return (4 + ConjugateGradients::vectors) * component_bytes<double>(block);
          },
          [normal_signs](const ProcessContext& context) {
            return std::make_unique<Projection<Real>>(context, normal_signs);
          }};
}

template ProcessPlan<float> projection(const FaceSigns&);
template ProcessPlan<double> projection(const FaceSigns&);

}  // namespace kmiso::detail
