#pragma once

#include <climits>

#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/stencil.hpp"
#include "kmiso/schemes/state_access.hpp"

namespace kmiso::detail {

/// How many periodic images a kernel would store of each end of a storage axis.
inline int images_along(const Layout& layout, int order) {
  return order == 0 ? layout.row_margin() : layout.ghosts(layout.axis_of(order));
}

/// The number of storage axes, from the first on, whose ghost cells a kernel can store as images of
/// its own cells. On a GPU that costs far less than a later pass over them. A CPU's last pack of a
/// row would overwrite them.
inline int wrappable_axes(const Decomposition& block, const Layout& layout) {
  int count = 0;
  for (; on_device && !is_checked && count < layout.dimensions(); ++count) {
    const int axis = layout.axis_of(count);
    if (!block.grid()[axis].periodic || block.ranks()[axis] > 1 ||
        layout.cells(axis) < 2 * images_along(layout, count))
      break;
  }
  return count;
}

/// Where a stencil kernel stores a state.
template <class Real>
class StateOutput : StateAccess<Real> {
 public:
  StateOutput() = default;
  /// It stores the images along the storage axes from `first_wrapped` to before `end_wrapped`.
  StateOutput(const Field<Real>& state, int first_wrapped, int end_wrapped)
      : StateAccess<Real>(state), is_large_(state.interior_bytes(slot::count) > most_cached_bytes) {
    const Layout& layout = state.layout();
    for (int order = 0; order < 3; ++order) {
      if (order < first_wrapped || order >= end_wrapped) continue;
      const int axis = layout.axis_of(order);
      const int images = images_along(layout, order);
      axes_[order] = {images, static_cast<unsigned>(layout.cells(axis) - 2 * images),
                      layout.cells(axis) * layout.stride(axis)};
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Cell& cell, const Primitive<T>& q) const {
    const Slots<T> values = to_slots(q);
    const std::int64_t offset = this->within(cell.offset, simd::width<T>);
    if (streams()) {
      KMISO_UNROLL
      for (int c = 0; c < slot::count; ++c) simd::stream(this->origins_[c] + offset, values[c]);
    } else {
      store_at(offset, values);
    }
    if (on_device && (has_image(cell, 0) | has_image(cell, 1) | has_image(cell, 2)))
      store_images(cell, values);
  }

  /// A CPU reads each cache line before it writes to it.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_for_store(std::int64_t offset) const {
    if (!on_device && !streams()) this->prefetch(offset);
  }

 private:
  struct WrappedAxis {
    int images = 0;
    unsigned cells_between = UINT_MAX;  ///< Those without an image.
    std::int64_t period = 0;
  };

  /// A smaller state may still be in a CPU's cache when the next kernel reads it.
  static constexpr std::int64_t most_cached_bytes = 16 << 20;

  KOKKOS_FORCEINLINE_FUNCTION bool streams() const {
    return on_device || (simd::streams_whole_lines && is_large_);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void store_at(std::int64_t offset, const Slots<T>& values) const {
    KMISO_UNROLL
    for (int c = 0; c < slot::count; ++c) simd::store(this->origins_[c] + offset, values[c]);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_image(const Cell& cell, int axis) const {
    return static_cast<unsigned>(cell.index[axis] - axes_[axis].images) >=
           axes_[axis].cells_between;
  }

  /// A cell at an edge has three, and one at a corner seven.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void store_images(const Cell& cell, const Slots<T>& values) const {
    const int all =
        (has_image(cell, 0) ? 1 : 0) | (has_image(cell, 1) ? 2 : 0) | (has_image(cell, 2) ? 4 : 0);
    KMISO_KEEP_LOOP
    for (int some = all; some > 0; some = (some - 1) & all) {
      std::int64_t offset = cell.offset;
      KMISO_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if ((some >> axis & 1) != 0)
          offset +=
              cell.index[axis] < axes_[axis].images ? axes_[axis].period : -axes_[axis].period;
      }
      store_at(offset, values);
    }
  }

  WrappedAxis axes_[3];
  bool is_large_ = false;
};

}  // namespace kmiso::detail
