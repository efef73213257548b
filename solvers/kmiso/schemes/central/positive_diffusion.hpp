#pragma once

#include "kmiso/physics/equations.hpp"
#include "kmiso/schemes/central/limiter.hpp"

namespace kmiso::detail {

/// Diffuses ρ, v, B, ρe and the cleaning scalar, and moves the momentum and energy that go with
/// them. Each part mixes two neighbours, and mixing only heats, so ρ and e stay positive.
/// docs/schemes.md has the formulas, and what their constants were chosen on.
template <class Real>
struct PositiveDiffusion {
  using Signal = SignalSpeed;
  static constexpr bool needs_gas = true;
  static constexpr bool diffuses_velocity = true;
  template <class T>
  struct Point {
    Slots<T> diffused;
    T total_pressure;
    T speed;
  };

  Limiter<Real> on_smooth_flow;
  Limiter<Real> at_jumps;
  Real flow_weight;
  Real sound_weight_squared;
  Real alfven_weight_squared;

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t /*offset*/) const {}

  template <int Axis, class Physics, class T, template <class> class GasCell>
  KOKKOS_FORCEINLINE_FUNCTION Point<T> point(const Physics& equations, const GasCell<T>& q,
                                             std::int64_t /*offset*/) const {
    const T waves = simd::sqrt(sound_weight_squared * equations.sound_speed_squared(q) +
                               alfven_weight_squared * equations.alfven_speed_squared(q));
    return {per_volume(q, q.velocity), equations.total_pressure(q),
            simd::mul_add(simd::all<T>(flow_weight), simd::abs(q.velocity[Axis]), waves)};
  }

  template <int Axis, class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION Slots<T> face(const Physics& equations,
                                            const Values<Point<T>, 4>& cells, Real courant,
                                            T room) const {
    using simd::all;
    using simd::mul_add;
    const T half = all<T>(0.5);
    const Primitive<T> left = to_primitive(cells[1].diffused);
    const Primitive<T> right = to_primitive(cells[2].diffused);
    const T speeds = cells[1].speed + cells[2].speed;
    // An expansion needs little diffusion, and friction in a strong one would heat it falsely.
    const T parting = simd::positive_part(right.velocity[Axis] - left.velocity[Axis]);
    const T opening = simd::min(parting * simd::reciprocal(speeds), all<T>(1));
    const T strength = mul_add(simd::min(40 * opening, all<T>(1)), all<T>(-0.16), all<T>(0.225));
    const T friction = simd::positive_part(mul_add(opening, all<T>(-3), all<T>(1)));
    const Slots<T> jump = limiter(cells).jumps(simd::min(courant * strength * speeds, room), cells);

    // Mass leaves the denser cell, with that cell's velocity.
    const Vec3<T> carried = select(left.density > right.density, left.velocity, right.velocity);
    const T mass = jump[slot::density];
    const Vec3<T> stress =
        (friction * simd::min(left.density, right.density)) * vector_at(jump, slot::velocity);
    const Vec3<T> field = vector_at(jump, slot::magnetic);
    const T kinetic =
        mul_add(mass, dot(carried, carried), dot(stress, left.velocity + right.velocity));
    const T magnetic =
        equations.field_product(field, jump[slot::cleaning], left.magnetic + right.magnetic,
                                left.cleaning + right.cleaning);
    const T energy =
        mul_add(half, mul_add(all<T>(per_four_pi<Real>), magnetic, kinetic), jump[slot::energy]);
    return to_slots(mass, scale_add(mass, carried, stress), field, energy, jump[slot::cleaning]);
  }

  /// The second difference of three positive values, over their sum with the same weights.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T roughness(T before, T value, T after) {
    const T outer = before + after;
    return simd::abs(outer - 2 * value) * simd::reciprocal(outer + 2 * value);
  }

  /// Passes from the smooth flow's limiter to that for jumps as density or pressure get rough. Only
  /// a strong shock takes it all the way.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Limiter<T> limiter(const Values<Point<T>, 4>& cells) const {
    using simd::all;
    T of_density{};
    T of_pressure{};
    KMISO_UNROLL
    for (int n = 1; n <= 2; ++n) {
      of_density = simd::max(
          roughness(cells[n - 1].diffused[slot::density], cells[n].diffused[slot::density],
                    cells[n + 1].diffused[slot::density]),
          of_density);
      of_pressure = simd::max(roughness(cells[n - 1].total_pressure, cells[n].total_pressure,
                                        cells[n + 1].total_pressure),
                              of_pressure);
    }
    const T most = simd::min(Real(0.625) + of_pressure, all<T>(1));
    const T share = simd::min(simd::max(31 * of_density, 25 * of_pressure), most);
    const auto between = [&](Real smooth, Real jump) {
      return simd::mul_add(share, all<T>(jump - smooth), all<T>(smooth));
    };
    return {between(on_smooth_flow.half_steepness, at_jumps.half_steepness),
            between(on_smooth_flow.switch_steepness, at_jumps.switch_steepness)};
  }
};

}  // namespace kmiso::detail
