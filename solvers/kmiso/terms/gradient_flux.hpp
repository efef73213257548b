// Fluxes that follow from the gradient of a vector on a face, at second order.
#pragma once

#include "kmiso/core/widths.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/terms/rate_access.hpp"
#include "kmiso/terms/transport_coefficient.hpp"

namespace kmiso::detail {

/// Vectors are in the order of the storage axes. A `Law` has these members:
///
///   reach                                  2 for a slope across the face of fourth order, else 1
///   vector                                 the one whose gradient it needs
///   medium<T>(offset)                      what else it needs of a cell
///   flux<Axis>(left, right, mean, slopes)  from two media, and the vector and its three slopes
///   energy_factor                          of the flux's product with the vector
///   diffusivity<T>(offset)                 which limits the step
///   add(rates, offset, power, change)      stores a cell's sums
template <class Law, int Dimensions>
struct GradientFlux {
  using Real = typename Law::Real;
  template <class T>
  struct Point {
    Vec3<T> vector;
    Vec3<Vec3<T>> jumps;  ///< Over two cells, along the face.
    decltype(std::declval<Law>().template medium<T>(0)) medium;
  };
  static constexpr Stencil stencil = Stencil::faces;
  static constexpr int reach = Law::reach;
  static constexpr int components = 4;
  static constexpr int first_axis = 0;
  static constexpr int last_axis = Dimensions - 1;

  Law law;
  StencilRange range;
  Widths<Real> widths;
  RateAccess<Real> rates;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_point(std::int64_t /*offset*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_finish(std::int64_t /*offset*/) const {}

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(std::int64_t offset) const {
    Point<T> cell{law.vector.template load<T>(offset), {}, law.template medium<T>(offset)};
    KMISO_UNROLL
    for (int m = 0; m < Dimensions; ++m) {
      if (m == Axis) continue;
      cell.jumps[m] = law.vector.template load<T>(offset + range.strides[m]) -
                      law.vector.template load<T>(offset - range.strides[m]);
    }
    return cell;
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION Values<T, 4> face(const Values<Point<T>, 2 * reach>& cells,
                                                const Cell& below) const {
    const Point<T>& left = cells[reach - 1];
    const Point<T>& right = cells[reach];
    Vec3<T> jump = right.vector - left.vector;
    if constexpr (reach == 2)
      jump =
          simd::all<T>(1.25) * jump - simd::all<T>(1.0 / 12) * (cells[3].vector - cells[0].vector);
    const Vec3<T> per_width = widths.template over_each<T>(below);
    Vec3<Vec3<T>> slopes;
    KMISO_UNROLL
    for (int m = 0; m < Dimensions; ++m) {
      slopes[m] = m == Axis ? widths.template over_gap<T, Axis>(below) * jump
                            : (Real(0.25) * per_width[m]) * (left.jumps[m] + right.jumps[m]);
    }
    const Vec3<T> mean = simd::all<T>(0.5) * (left.vector + right.vector);
    const Vec3<T> flux = law.template flux<Axis>(left.medium, right.medium, mean, slopes);
    return {{flux.x, flux.y, flux.z, Law::energy_factor * dot(mean, flux)}};
  }

  template <class T, int Axis>
  KOKKOS_FORCEINLINE_FUNCTION T weight(const Cell& cell) const {
    return widths.template over<T, Axis>(cell);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T finish(const Cell& cell, const Values<T, 4>& sums) const {
    Law::add(rates, cell.offset, sums[3], vector_at(sums, 0));
    return T{};
  }
};

template <class Law, class Real>
void add_gradient_flux(const char* label, const Site& site, const Law& law,
                       const typename Term<Real>::Task& task, const Peak<Real>& peak) {
  const Layout& layout = task.state.layout();
  with_axis(layout.dimensions() - 1, [&](auto last_axis) {
    const GradientFlux<Law, decltype(last_axis)::value + 1> kernel{
        law, StencilRange(layout), {site.block, layout}, {task.rates, task.first}};
    for_each_stencil(label, site.space, layout, kernel, peak);
  });
}

template <class Law>
struct DiffusionRate {
  Law law;
  Widths<typename Law::Real> widths;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Cell& cell) const {
    const Vec3<T> per_width = widths.template over_each<T>(cell);
    return dot(law.template diffusivity<T>(cell.offset) * per_width, per_width);
  }
};

/// The largest diffusivity times Σ 1/Δ² of this rank's cells.
template <class Law, class Real>
double diffusion_rate(const Site& site, const Layout& layout, const Law& law,
                      const Peak<Real>& peak) {
  for_each_pack("kmiso::diffusion_rate", site.space, layout,
                DiffusionRate<Law>{law, {site.block, layout}}, peak);
  return peak.take(site.space);
}

}  // namespace kmiso::detail
