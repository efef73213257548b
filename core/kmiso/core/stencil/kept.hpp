// What a CPU keeps as it moves along one axis of a stencil, so as not to compute it again.
#pragma once

#include <type_traits>
#include <utility>

#include "kmiso/core/stencil/terms.hpp"

namespace kmiso::detail {

// Each of these has a slot for each of the packs of cells that move along the axis side by side.
// `prime` prepares them for the first plane of a box, `add` adds the axis' term of one pack, and
// `move_on` follows when all have done so. Values are copied one by one, to stay in registers.

template <class Kernel, int Axis>
struct NothingKept {
  void prime(const Kernel& /*kernel*/, const StencilRange& /*range*/, const Box& /*box*/) {}
  void move_on() {}

  template <class Sum>
  void add(const Kernel& kernel, const StencilRange& range, const Cell& cell, int /*slot*/,
           Sum& sum) {
    if constexpr (runs_along<Kernel, Axis>) add_afresh<Axis>(kernel, range, cell, sum);
  }
};

template <class Kernel, int Axis, int Slots>
class KeptFaces {
 public:
  using T = simd::Pack<typename Kernel::Real>;
  using Sum = Terms<Kernel, T>;

  void prime(const Kernel& kernel, const StencilRange& range, const Box& box) {
    constexpr int back = Axis == 0 ? lanes : 1;
    for (int j = box.begin[1], slot = 0; j < box.end[1]; ++j) {
      for (int i = box.begin[0]; i < box.end[0]; i += lanes, ++slot) {
        const Cell cell = range.cell(i, j, box.begin[2]);
        faces_[slot] =
            upper_face<T, Axis>(kernel, range, cell.moved<Axis>(-back, range.stride<Axis>()));
      }
    }
  }

  void add(const Kernel& kernel, const StencilRange& range, const Cell& cell, int slot, Sum& sum) {
    const Sum upper = upper_face<T, Axis>(kernel, range, cell);
    Sum lower;
    KMISO_UNROLL
    for (int c = 0; c < Kernel::components; ++c) {
      lower[c] =
          Axis == 0 ? simd::lanes_from(faces_[slot][c], upper[c], lanes - 1) : faces_[slot][c];
      faces_[slot][c] = upper[c];
    }
    add_faces<Axis>(kernel, cell, upper, lower, sum);
  }

  void move_on() {}

 private:
  static constexpr int lanes = simd::width<T>;

  Sum faces_[Slots];
};

/// For a centred stencil.
template <class Kernel, int Axis, int Slots>
class KeptPoints {
 public:
  using T = simd::Pack<typename Kernel::Real>;
  using Sum = Terms<Kernel, T>;

  void prime(const Kernel& kernel, const StencilRange& range, const Box& box) {
    first_layer_ = 0;
    for (int layer = 0; layer < depth; ++layer) {
      const std::int64_t shift =
          (lead - (depth - layer) * (Axis == 0 ? lanes : 1)) * range.stride<Axis>();
      for (int i = box.begin[0], slot = 0; i < box.end[0]; i += lanes, ++slot) {
        const Sum point = kernel.template point<T, Axis>(
            range.cell(i, box.begin[1], box.begin[2]).offset + shift);
        KMISO_UNROLL
        for (int c = 0; c < Kernel::components; ++c) points_[layer][slot][c] = point[c];
      }
    }
  }

  void add(const Kernel& kernel, const StencilRange& range, const Cell& cell, int slot, Sum& sum) {
    const Sum fresh = kernel.template point<T, Axis>(cell.offset + lead * range.stride<Axis>());
    const T weight = kernel.template weight<T, Axis>(cell);
    KMISO_UNROLL
    for (int c = 0; c < Kernel::components; ++c) {
      const auto point_at = [&](int distance) {
        return Values<T, 1>{{recall(distance, slot, c, fresh[c])}};
      };
      Values<T, 1> term{{sum[c]}};
      add_centred<Axis, Kernel>(weight, point_at, term);
      sum[c] = term[0];
      if constexpr (Axis == 0) {
        points_[0][0][c] = std::exchange(points_[1][0][c], fresh[c]);
      } else {
        points_[first_layer_][slot][c] = fresh[c];
      }
    }
  }

  void move_on() { first_layer_ = (first_layer_ + 1) % depth; }

 private:
  static constexpr int lanes = simd::width<T>;
  static constexpr int reach = Kernel::reach;
  /// How far ahead of a cell the new point is, and how many earlier ones are kept.
  static constexpr int lead = Axis == 0 ? lanes : reach;
  static constexpr int depth = Axis == 0 ? 2 : 2 * reach;
  static_assert(reach <= lanes);

  /// One value of the point at a signed distance from the cell.
  T recall(int distance, int slot, int c, T fresh) const {
    if constexpr (Axis == 0) {
      return distance < 0 ? simd::lanes_from(points_[0][0][c], points_[1][0][c], lanes + distance)
                          : simd::lanes_from(points_[1][0][c], fresh, distance);
    } else {
      return distance == reach ? fresh
                               : points_[(first_layer_ + reach + distance) % depth][slot][c];
    }
  }

  Sum points_[depth][Slots];
  unsigned first_layer_ = 0;  ///< The oldest.
};

/// Whole planes of points would crowd the cache.
template <class Kernel, int Axis, int Slots>
using Kept =
    std::conditional_t<!runs_along<Kernel, Axis> ||
                           (!has_faces<Kernel> && (Kernel::reach == 0 || Axis == 2)),
                       NothingKept<Kernel, Axis>,
                       std::conditional_t<has_faces<Kernel>, KeptFaces<Kernel, Axis, Slots>,
                                          KeptPoints<Kernel, Axis, Slots>>>;

}  // namespace kmiso::detail
