#include "kmiso/radiation/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "kmiso/core/packed_loops.hpp"

namespace kmiso {
namespace {

template <class Real>
struct MediumCheck {
  FieldSpan<const Real> field;
  typename Peak<Real>::Recorder faults;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const T absorption = simd::load<T>(&field(light::absorption, i, j, k));
    const T source = simd::load<T>(&field(light::source, i, j, k));
    const T endless = simd::all<T>(HUGE_VAL);
    if (simd::all_less(absorption < T{} ? endless : absorption + 0 * source, endless)) return;
    faults.record(Real(HUGE_VAL));
  }
};

const TransferSettings& checked(const TransferSettings& settings) {
  for (const auto& [direction, weight] : settings.rays) {
    if (std::abs(std::hypot(direction[0], direction[1], direction[2]) - 1) < 1e-6 &&
        std::isfinite(weight)) {
      continue;
    }
    throw InputError("each ray needs a unit vector as its direction, and a finite weight");
  }
  if (settings.rays.empty() || settings.bands < 1 || settings.most_passes < 1 ||
      !(settings.tolerance >= 0)) {
    throw InputError("a transfer needs a ray, a band, a pass and a tolerance of 0 or more");
  }
  return settings;
}

}  // namespace

template <class Real>
Transfer<Real>::Transfer(const Site& site, const TransferSettings& settings)
    : Transfer(
          site, settings,
          Field<Real>("kmiso::transfer", site.space, layout_of<Real>(site.block), light::count)) {
  Kokkos::deep_copy(site.space, field_.storage(), 0);
}

template <class Real>
Transfer<Real>::Transfer(const Site& site, const TransferSettings& settings,
                         const Field<Real>& field)
    : site_(site),
      settings_(checked(settings)),
      field_(field),
      sweeper_([&]() -> decltype(sweeper_) {
        if (!site.block.grid().is_stretched())
          return detail::Sweeper<Real>(site.space, site.block, settings.rays);
        return detail::DiagonalSweeper<Real>(site.space, site.block, settings.rays);
      }()),
      exchange_(site, field.layout(), settings.rays, settings.bands, settings.halo_path),
      directions_(Kokkos::view_alloc(site.space, std::string("kmiso::transfer::directions")),
                  3 * settings.rays.size()),
      change_(site.space),
      usual_passes_(settings.bands, warm_start().size() > 0 ? INT_MAX : 1) {
  const auto directions = Kokkos::create_mirror_view(directions_);
  const int count = static_cast<int>(settings.rays.size());
  for (int ray = 0; ray < count; ++ray) {
    const auto [x, y, z] = settings.rays[ray].direction;
    for (int axis = 0; axis < 3; ++axis) {
      directions(axis * count + detail::face_slot(settings.rays, ray, axis)) = {x, y, z};
    }
  }
  Kokkos::deep_copy(site.space, directions_, directions);
  fence("kmiso::transfer::directions", site.space);
}

template <class Real>
double Transfer<Real>::bytes(const Decomposition& block, const TransferSettings& settings) {
  const std::int64_t values =
      light::count * layout_of<Real>(block).component_stride() +
      (block.grid().is_stretched() ? detail::DiagonalSweeper<Real>::buffer_size
                                   : detail::Sweeper<Real>::buffer_size)(block, settings.rays) +
      detail::RayExchange<Real>::size(block, std::ssize(settings.rays), settings.bands);
  return static_cast<double>(values) * sizeof(Real);
}

template <class Real>
void Transfer<Real>::illuminate() const {
  if (!illuminate_) return;
  const Box nodes = node_box(field_.layout());
  const int count = static_cast<int>(settings_.rays.size());
  for (int axis = 0; axis < 3; ++axis) {
    const auto goes_up = [&](const Ray& ray) { return ray.direction[axis] >= 0; };
    const auto upward = static_cast<int>(std::ranges::count_if(settings_.rays, goes_up));
    for (const Side side : {Side::lower, Side::upper}) {
      if (nodes.extent(axis) == 1 || site_.block.neighbour(axis, side)) continue;
      const bool is_lower = side == Side::lower;
      const int plane = is_lower ? nodes.begin[axis] : nodes.end[axis] - 1;
      illuminate_(
          site_.space, nodes.with(axis, plane, plane + 1), is_lower ? upward : count - upward,
          {detail::NodePlaces(site_.block), field_.const_span(), exchange_.entries(band_)[axis],
           side, directions_.data() + std::int64_t{axis} * count, is_lower ? 0 : upward,
           change_.recorder()});
    }
  }
}

template <class Real>
double Transfer<Real>::pass(bool finds_moments) const {
  std::visit(
      [&](const auto& sweeper) {
        sweeper.sweep(field_, exchange_.entries(band_), exchange_.exits(), finds_moments);
      },
      sweeper_);
  exchange_.compare(band_, change_);
  return site_.ranks.max(change_.take(site_.space));
}

template <class Real>
TransferReport Transfer<Real>::solve(int band) {
  const ProfilingRegion region("kmiso::transfer");
  int& usual_passes = usual_passes_.at(band);
  band_ = band;
  const Layout& layout = field_.layout();
  for_each_packed<Real>("kmiso::transfer::check", site_.space, node_box(layout), layout.axis_of(0),
                        MediumCheck<Real>{field_.const_span(), change_.recorder()});
  illuminate();
  for (int passes = 1;; ++passes) {
    // Only the last pass needs the moments. A wrong guess costs time, but changes no bit.
    const bool finds_moments = passes >= usual_passes;
    const double change = pass(finds_moments);
    if (!std::isfinite(change)) {
      throw RunError(
          "the transfer needs a finite absorption of 0 or more, and a finite source function and "
          "incoming intensity");
    }
    if (change <= settings_.tolerance) {
      if (!finds_moments) pass(true);
      usual_passes = passes;
      return {passes, change};
    }
    if (passes == settings_.most_passes) {
      throw RunError(fmt::format(
          "the transfer did not converge: after {} pass(es) (rt.max_iters), an intensity still "
          "changes by a relative {:.2g}, which is above {:g} (rt.tolerance)",
          passes, change, settings_.tolerance));
    }
    exchange_.adopt(band_);
  }
}

template <class Real>
double Transfer<Real>::refine() {
  exchange_.adopt(band_);
  return pass(true);
}

template class Transfer<float>;
template class Transfer<double>;

}  // namespace kmiso
