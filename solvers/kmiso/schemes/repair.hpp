// The kernels that check a step's last stage and repair it.
//
// A cell that is not good gets a mark, and each face of a marked cell takes a first-order flux of
// the step's first state. Both cells of a face see the same flux, so the repair conserves. A mark
// is the number of the pass that must act on it, so no pass sees what it writes itself.
#pragma once

#include "kmiso/schemes/stage.hpp"

namespace kmiso::detail {

/// What a cell reports to the Peak. The worst report of any rank decides what happens next.
namespace verdict {
inline constexpr int marked = 1;
inline constexpr int unusable = 2;
}  // namespace verdict

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T internal_energy(const Primitive<T>& q) {
  return q.density * q.specific_energy;
}

/// Judges a cell's new state against the step's first. NaN and infinity fail each test.
template <class Real>
struct Judge {
  static constexpr Real dip_share = 0.98;
  static constexpr Real jump_ratio = 4;

  StencilRange range;
  int dimensions;

  /// 0 for a good cell, else 1.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T fault(const StateAccess<Real>& start, std::int64_t offset,
                                      const Primitive<T>& before, const Primitive<T>& after) const {
    using simd::all;
    const T one = all<T>(1);
    const T energy = internal_energy(after);
    T result = after.density + energy < all<T>(infinity<Real>) ? T{} : one;
    result = 2 * after.density > before.density ? result : one;
    result = 2 * energy > internal_energy(before) ? result : one;
    const T dipped = dip_share * internal_energy(before);
    if (simd::all_less(dipped, energy)) return result;
    return energy < dipped ? simd::max(dips_near_jump(start, offset, energy), result) : result;
  }

  /// 1 if the energy has fallen below that of all neighbours, as central differences make it do
  /// ahead of a strong shock; else 0.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T dips_near_jump(const StateAccess<Real>& start, std::int64_t offset,
                                               T energy) const {
    const auto at = [&](std::int64_t shift) {
      return internal_energy(start.template load<T>(offset + shift));
    };
    T least = at(0);
    T most = least;
    for (int axis = 0; axis < dimensions; ++axis) {
      const std::int64_t stride = range.strides[axis];
      least = simd::min(simd::min(at(-stride), at(stride)), least);
      most = simd::max(
          simd::max(simd::max(at(-stride), at(stride)), simd::max(at(-2 * stride), at(2 * stride))),
          most);
    }
    const T near_jump = most > jump_ratio * least ? simd::all<T>(1) : T{};
    return energy < dip_share * least ? near_jump : T{};
  }

  /// The floor can make up for a negative energy, if the loss is a small part of the total.
  template <class Physics>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_usable(const Primitive<Real>& before,
                                                    const Primitive<Real>& after) {
    const Real energy = internal_energy(after);
    return after.density > 0 && after.density + energy < infinity<Real> &&
           (energy > 0 ||
            100 * (internal_energy(before) - energy) <= Physics::total_energy(before));
  }
};

/// Stores a stage. After the last one it also damps the cleaning scalar, and marks bad cells.
template <class Real>
struct CheckedEnding {
  StateOutput<Real> output;
  Judge<Real> judge;
  Real damping;
  Real* marks;  ///< Null before the last stage.

  template <class Physics, class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const Physics& equations, const StateAccess<Real>& start,
                                           const Cell& cell, const Primitive<T>& before,
                                           Primitive<T> after) const {
    if (marks != nullptr) after = equations.damp_cleaning(after, damping);
    output.store(cell, after);
    if (marks == nullptr) return T{};
    const T mark = judge.fault(start, cell.offset, before, after);
    if (!simd::all_less(mark, simd::all<T>(1))) simd::store(marks + cell.offset, mark);
    return mark;
  }
};

/// One pass: it computes anew each cell that has a face with a fresh mark.
template <class Physics, class Fluxes>
struct RepairPass {
  using Real = typename Physics::Real;
  /// Later passes mark only what they must, or moving low-β gas would need dozens of them.
  static constexpr int strict_passes = 3;

  Physics equations;
  StateAccess<Real> start;
  WeightedStates<Real, most_stages> inputs;  ///< Those whose fluxes make up the step.
  Balance<Real> balance;
  ForcingAccess<Real> forcing;
  Widths<Real> courant;
  CheckedEnding<Real> ending;
  StencilRange range;
  typename Peak<Real>::Recorder peak;
  int pass;

  /// The indices are along the storage axes.
  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const Cell cell = range.cell(i, j, k);
    const std::int64_t offset = cell.offset;
    bool touched = mark(offset) == pass;
    KMISO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t stride = axis < ending.judge.dimensions ? range.strides[axis] : 0;
      touched |= (mark(offset - stride) == pass) | (mark(offset + stride) == pass);
    }
    // An older mark has made all of this cell's faces first order already.
    if (touched && !(is_marked(offset) && mark(offset) < pass)) recompute(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real mark(std::int64_t offset) const {
    return *static_cast<volatile Real*>(ending.marks + offset);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_marked(std::int64_t offset) const {
    const Real value = mark(offset);
    return value > 0 && value <= pass;
  }

  template <int Axis>
  KOKKOS_FORCEINLINE_FUNCTION bool is_first_order_above(std::int64_t offset) const {
    return is_marked(offset) || is_marked(offset + range.strides[Axis]);
  }

  template <int Axis>
  KOKKOS_INLINE_FUNCTION Slots<Real> first_order_above(std::int64_t offset) const {
    return rusanov_flux<Axis>(
        equations, start.template load_with_gas<Physics, Real>(offset),
        start.template load_with_gas<Physics, Real>(offset + range.strides[Axis]));
  }

  /// The whole step's flux through the upper face of a cell.
  template <int Axis>
  KOKKOS_INLINE_FUNCTION Slots<Real> flux_above(const Cell& cell) const {
    if (is_first_order_above<Axis>(cell.offset)) return first_order_above<Axis>(cell.offset);
    Slots<Real> flux{};
    KMISO_KEEP_LOOP
    for (int input = 0; input < inputs.count; ++input) {
      const StateFluxes<Physics, Fluxes> fluxes{equations, inputs.states[input], balance,
                                                forcing.background()};
      add_scaled(flux, inputs.weights[input], upper_face<Real, Axis>(fluxes, range, cell));
    }
    return flux;
  }

  template <int Axis>
  KOKKOS_INLINE_FUNCTION void add_axis(const Cell& cell, Slots<Real>& change) const {
    if (Axis >= ending.judge.dimensions) return;
    Slots<Real> net{};
    KMISO_KEEP_LOOP
    for (int lower = 0; lower < 2; ++lower) {
      add_scaled(net, Real(2 * lower - 1),
                 flux_above<Axis>(cell.moved<Axis>(-lower, range.strides[Axis])));
    }
    add_scaled(change, courant.template over<Real, Axis>(cell), net);
  }

  KOKKOS_INLINE_FUNCTION void recompute(const Cell& cell) const {
    const std::int64_t offset = cell.offset;
    Slots<Real> change{};
    add_axis<0>(cell, change);
    add_axis<1>(cell, change);
    add_axis<2>(cell, change);
    forcing.template complete<Fluxes::is_plain>(equations, start, cell, change);
    const Primitive<Real> before = start.template load<Real>(offset);
    const Primitive<Real> after =
        equations.damp_cleaning(equations.advance(before, change), ending.damping);
    ending.output.store(cell, after);

    const bool usable = Judge<Real>::template is_usable<Physics>(before, after);
    if (is_marked(offset)) {
      if (!usable) peak.record(verdict::unusable);
    } else if (pass < strict_passes ? ending.judge.fault(start, offset, before, after) > 0
                                    : !(usable && 2 * after.density > before.density)) {
      *static_cast<volatile Real*>(ending.marks + offset) = static_cast<Real>(pass + 1);
      peak.record(verdict::marked);
    }
  }
};

/// Corrects the moved mass on the faces that a finished repair has made first order.
template <class Pass, int Axis>
struct RepairedMass {
  Pass pass;
  typename Pass::Real* moved;

  KOKKOS_INLINE_FUNCTION void operator()(int i, int j, int k) const {
    const std::int64_t offset = pass.range.cell(i, j, k).offset;
    if (!pass.template is_first_order_above<Axis>(offset)) return;
    moved[offset] =
        pass.courant.over_mean(Axis) * pass.template first_order_above<Axis>(offset)[slot::density];
  }
};

}  // namespace kmiso::detail
