#include "kmiso/elliptic/multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kmiso/core/loops.hpp"
#include "kmiso/elliptic/conjugate_gradients.hpp"

namespace kmiso::detail {
namespace {

/// Each smoothing is a Chebyshev polynomial of this degree, as so many weighted Jacobi steps.
constexpr int degree = 3;
/// The eigenvalues of D⁻¹A that it damps. Gershgorin's theorem gives the upper end.
constexpr double lowest_damped = 0.3;
constexpr double highest_damped = 2;

double jacobi_weight(int step) {
  const double node = std::cos(std::numbers::pi * (step + 0.5) / degree);
  return 1 / std::lerp(lowest_damped, highest_damped, (1 + node) / 2);
}

bool gathers(const LevelAxes& fine, const LevelAxes& coarse) {
  return !std::ranges::equal(fine, coarse, {}, &LevelAxis::blocks, &LevelAxis::blocks);
}

std::vector<LevelAxes> hierarchy(const LevelAxes& finest) {
  std::vector<LevelAxes> levels = {finest};
  const auto spacing = [](const LevelAxis& axis) {
    return axis.cells() > 1 ? axis.spacing() : HUGE_VAL;
  };
  for (LevelAxes axes = finest;;) {
    const double thinnest = spacing(std::ranges::min(axes, {}, spacing));
    if (std::isinf(thinnest)) return levels;
    const double limit = 1.45 * thinnest;
    const auto is_due = [&](const LevelAxis& axis) { return spacing(axis) < limit; };
    const auto is_thin = [&](const LevelAxis& axis) {
      return is_due(axis) && axis.is_split() && axis.thinnest_block() < 4;
    };
    const bool merges = std::ranges::any_of(axes, is_thin);
    for (LevelAxis& axis : axes) {
      if (merges ? is_thin(axis) : is_due(axis))
        axis = merges ? axis.gathered() : axis.coarser(limit);
    }
    if (merges ||
        !std::ranges::equal(axes, levels.back(), {}, &LevelAxis::cells, &LevelAxis::cells))
      levels.push_back(axes);
  }
}

/// to = [to +] scale·(the weighted sum of `from`). Unused taps have a weight of zero.
template <int MostTaps>
struct Resample {
  Vec3<const Taps*> taps;
  FieldSpan<const double> from;
  FieldSpan<const double> scale;
  FieldSpan<double> to;
  bool has_scale;
  bool adds;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Taps x = taps.x[i];
    const Taps& y = taps.y[j];
    const Taps& z = taps.z[k];
    double sum = 0;
    KMISO_UNROLL
    for (int row = 0; row < MostTaps * MostTaps; ++row) {
      const int along = row % MostTaps;
      const int up = row / MostTaps;
      if (along >= y.count || up >= z.count) continue;
      const double* const values = &from(0, 0, y.cells[along], z.cells[up]);
      double in_row = 0;
      KMISO_UNROLL
      for (int n = 0; n < MostTaps; ++n)
        in_row = simd::mul_add(x.weights[n], values[x.cells[n]], in_row);
      sum = simd::mul_add(z.weights[up] * y.weights[along], in_row, sum);
    }
    to(0, i, j, k) = (has_scale ? scale(0, i, j, k) * sum : sum) + (adds ? to(0, i, j, k) : 0);
  }
};

template <int MostTaps>
void resample(const char* label, const ExecutionSpace& space, const AxisTables<Taps>& taps,
              const Field<double>& from, const Field<double>& to,
              const Field<double>* scale = nullptr, bool adds = false) {
  declare_traffic(from.interior_bytes(1) +
                  to.interior_bytes(1 + (adds ? 1 : 0) + (scale != nullptr ? 1 : 0)));
  for_each(label, space, to.layout().interior(),
           Resample<MostTaps>{taps.span(), from.const_span(),
                              (scale != nullptr ? *scale : to).const_span(), to.span(),
                              scale != nullptr, adds});
}

/// to = scale·(from − less), where `less` may be null.
struct ScaledDifference {
  const double* scale;
  const double* from;
  const double* less;
  double* to;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t n) const {
    to[n] = scale[n] * (from[n] - (less != nullptr ? less[n] : 0));
  }
};

void weigh(const ExecutionSpace& space, const Field<double>& scale, const Field<double>& from,
           const Field<double>& to, bool subtracts) {
  double* const values = to.storage().data();
  declare_traffic(to.interior_bytes(subtracts ? 4 : 3));
  launch("kmiso::elliptic::weigh", FlatPolicy(space, 0, to.layout().component_stride()),
         ScaledDifference{scale.storage().data(), from.storage().data(),
                          subtracts ? values : nullptr, values});
}

/// Turns each cell's interpolated conductivity into the factor that makes its weights sum as
/// before.
struct Normalise {
  Vec3<const Taps*> taps;
  FieldSpan<double> values;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const auto sum = [](const Taps& along) { return along.weights[0] + along.weights[1]; };
    double& value = values(0, i, j, k);
    value = value > 0 ? sum(taps.x[i]) * sum(taps.y[j]) * sum(taps.z[k]) / value : 0;
  }
};

/// x += weight·D⁻¹(b − A·x)
template <bool StartsAtZero>
struct Jacobi {
  double weight;
  const double* inverse_diagonal;
  const double* right_side;
  const double* product;
  double* solution;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t n) const {
    const double factor = weight * inverse_diagonal[n];
    solution[n] =
        StartsAtZero ? factor * right_side[n] : solution[n] + factor * (right_side[n] - product[n]);
  }
};

template <bool StartsAtZero>
void relax(const ExecutionSpace& space, const Level& level, double weight,
           const Field<double>& right_side, const Field<double>& product,
           const Field<double>& solution) {
  declare_traffic(solution.interior_bytes(StartsAtZero ? 3 : 5));
  launch("kmiso::elliptic::smooth", FlatPolicy(space, 0, level.layout().component_stride()),
         Jacobi<StartsAtZero>{weight, level.inverse_diagonal().storage().data(),
                              right_side.storage().data(), product.storage().data(),
                              solution.storage().data()});
}

/// Between a field and a dense array of the block that it merges into.
struct DenseCopy {
  FieldSpan<double> field;
  double* dense;
  Box whole;
  Vec3<int> first;
  bool fills_field;

  KOKKOS_INLINE_FUNCTION void operator()(int c, int i, int j, int k) const {
    double& item = dense[c * whole.size() + whole.position(first.x + i, first.y + j, first.z + k)];
    (fills_field ? field(c, i, j, k) : item) = fills_field ? item : field(c, i, j, k);
  }
};

}  // namespace

double Multigrid::bytes(const LevelAxes& finest) {
  double values = 0;
  for (const LevelAxes& axes : hierarchy(finest)) {
    const Layout layout = layout_of(axes);
    values += (Level::components(layout.dimensions()) + (values == 0 ? 2 : 4)) *
              static_cast<double>(layout.component_stride());
  }
  return values * sizeof(double);
}

Multigrid::Multigrid(const Site& site, const LevelAxes& finest, HaloPath path) : site_(site) {
  const ExecutionSpace& space = site.space;
  const std::vector<LevelAxes> all = hierarchy(finest);
  // These come first, so that no rank waits for one whose memory has run out.
  std::vector<const Communicator*> fellows = {&site.ranks};
  std::vector<const Communicator*> groups = {nullptr};
  for (std::size_t n = 1; n < all.size(); ++n) {
    int block = 0;
    int copy = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int group = all[n - 1][axis].blocks() / all[n][axis].blocks();
      block = block * all[n][axis].blocks() + all[n][axis].place;
      copy = copy * group + all[n - 1][axis].place % group;
    }
    const Communicator& finer = *fellows.back();
    const bool merges = gathers(all[n - 1], all[n]);
    groups.push_back(merges ? &communicators_.emplace_back(finer, block) : nullptr);
    fellows.push_back(merges ? &communicators_.emplace_back(finer, copy) : &finer);
  }
  for (std::size_t n = 0; n < all.size(); ++n) {
    const LevelAxes& axes = all[n];
    const Level& level = levels_.emplace_back(space, *fellows[n], axes, path);
    if (n == 0) continue;
    const Level& finer = levels_[n - 1];
    const LevelAxes& fine = finer.axes();
    const Communicator* const group = groups[n];
    const auto downward = [&](auto make) {
      return AxisTables<Taps>(space, [&](int axis) {
        return group != nullptr ? std::vector<Taps>() : (axes[axis].*make)(fine[axis]);
      });
    };
    descents_.push_back(
        {group,
         {space, [&](int axis) { return fine[axis].interpolation_from(axes[axis]); }},
         downward(&LevelAxis::restriction_from),
         downward(&LevelAxis::means_from),
         level.coefficients().slice(1),
         make_vector("kmiso::elliptic::norms", space, finer.layout()),
         make_vector("kmiso::elliptic::product", space, finer.layout()),
         make_vector("kmiso::elliptic::right_side", space, level.layout()),
         make_vector("kmiso::elliptic::correction", space, level.layout())});
    const auto size = static_cast<std::size_t>(2 * level.layout().interior().size());
    if (group != nullptr && size > gathered_.size())
      gathered_ = decltype(gathered_)("kmiso::elliptic::gathered", size);
  }
}

void Multigrid::gather(std::size_t level, const Field<double>& part,
                       const Field<double>& whole) const {
  const Box all = whole.layout().interior();
  const std::span<double> dense(gathered_.data(), part.components() * all.size());
  DenseCopy copy{part.span(), dense.data(), all, {}, false};
  for (int axis = 0; axis < 3; ++axis) {
    const LevelAxis& along = levels_[level].axes()[axis];
    const LevelAxis& merged = levels_[level + 1].axes()[axis];
    copy.first[axis] = along.starts[along.place] - merged.starts[merged.place];
  }
  fence("kmiso::elliptic::before_mpi", site_.space);
  std::ranges::fill(dense, 0);
  for_each("kmiso::elliptic::gather", site_.space, part.layout().interior(), part.components(),
           copy);
  fence("kmiso::elliptic::before_mpi", site_.space);
  descents_[level].group->sum(dense);
  for_each("kmiso::elliptic::gather", site_.space, all, part.components(),
           DenseCopy{whole.span(), dense.data(), all, {}, true});
}

void Multigrid::assemble() const {
  finest().assemble();
  for (std::size_t n = 0; n < descents_.size(); ++n) {
    const Descent& descent = descents_[n];
    const Field<double>& fine = levels_[n].coefficients();
    const Field<double>& coarse = levels_[n + 1].coefficients();
    if (descent.gathers()) gather(n, fine, coarse);
    for (int c = 0; c < 2 && !descent.gathers(); ++c) {
      resample<2>("kmiso::elliptic::average", site_.space, descent.means, fine.slice(c),
                  coarse.slice(c));
    }
    levels_[n + 1].assemble();
    resample<2>("kmiso::elliptic::average", site_.space, descent.interpolation, coarse.slice(1),
                descent.norms);
    for_each("kmiso::elliptic::average", site_.space, fine.layout().interior(),
             Normalise{descent.interpolation.span(), descent.norms.span()});
  }
}

void Multigrid::smooth(std::size_t level, const Field<double>& right_side,
                       const Field<double>& solution, bool starts_at_zero) const {
  const Field<double>& product = descents_[level].product;
  if (starts_at_zero)
    relax<true>(site_.space, levels_[level], jacobi_weight(0), right_side, product, solution);
  for (int step = starts_at_zero ? 1 : 0; step < degree; ++step) {
    levels_[level].multiply(solution, product);
    relax<false>(site_.space, levels_[level], jacobi_weight(step), right_side, product, solution);
  }
}

void Multigrid::cycle(const Field<double>& right_side, const Field<double>& solution) const {
  // Each level is entered on the way down, and left on the way up.
  const auto right_side_at = [&](std::size_t n) -> const Field<double>& {
    return n == 0 ? right_side : descents_[n - 1].right_side;
  };
  const auto solution_at = [&](std::size_t n) -> const Field<double>& {
    return n == 0 ? solution : descents_[n - 1].solution;
  };
  const ExecutionSpace& space = site_.space;
  const std::size_t last = descents_.size();
  for (std::size_t n = 0; n < last; ++n) {
    const Descent& descent = descents_[n];
    if (descent.gathers()) {
      gather(n, right_side_at(n), descent.right_side);
      continue;
    }
    smooth(n, right_side_at(n), solution_at(n), true);
    levels_[n].multiply(solution_at(n), descent.product);
    weigh(space, descent.norms, right_side_at(n), descent.product, true);
    levels_[n].exchange(descent.product);
    resample<4>("kmiso::elliptic::restrict", space, descent.restriction, descent.product,
                descent.right_side, &descent.conductivity);
  }
  relax<true>(space, levels_[last], 1, right_side_at(last), right_side_at(last), solution_at(last));
  for (std::size_t n = last; n-- > 0;) {
    const Descent& descent = descents_[n];
    if (!descent.gathers())
      weigh(space, descent.conductivity, descent.solution, descent.solution, false);
    levels_[n + 1].exchange(descent.solution);
    resample<2>("kmiso::elliptic::interpolate", space, descent.interpolation, descent.solution,
                solution_at(n), descent.gathers() ? nullptr : &descent.norms, !descent.gathers());
    if (!descent.gathers()) smooth(n, right_side_at(n), solution_at(n), false);
  }
}

}  // namespace kmiso::detail
