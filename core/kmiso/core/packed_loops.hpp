// Loops whose body takes a pack of cells on a CPU. Unlike those of `stencil.hpp`, they serve any
// box and stay inside it.
#pragma once

#include <utility>

#include "kmiso/core/loops.hpp"
#include "kmiso/core/values.hpp"

#ifdef KMISO_PACK_BYTES
#include "kmiso/core/subnormals.hpp"
#endif

namespace kmiso {
namespace detail {

/// Puts `along` first.
inline Box turned(const Box& box, int along) {
  Box result{};
  for (int axis = 0; axis < 3; ++axis) {
    result = result.with(axis, box.begin[(along + axis) % 3], box.end[(along + axis) % 3]);
  }
  return result;
}

template <class Body>
concept HasTwoHalves = requires {
  typename Body::HasTwoHalves;
};

template <class Real, class Body>
struct PackedLoop {
  BoxWalk cells;  ///< Of the turned box.
  int along;
  Body body;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item) const { run_item(item); }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, Real& largest) const {
    largest = simd::max(run_item(item), largest);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<int> cell(int i, int j, int k) const {
    return {along == 0   ? i
            : along == 1 ? k
                         : j,
            along == 0   ? j
            : along == 1 ? i
                         : k,
            along == 0   ? k
            : along == 1 ? j
                         : i};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int i, int j, int k, T& largest) const {
    const auto [x, y, z] = cell(i, j, k);
    if constexpr (HasTwoHalves<Body>) {
      body.end(x, y, z, body.template begin<T>(x, y, z));
    } else if constexpr (std::is_void_v<decltype(body.template operator()<T>(x, y, z))>) {
      body.template operator()<T>(x, y, z);
    } else {
      largest = simd::max(body.template operator()<T>(x, y, z), largest);
    }
  }

#ifdef KMISO_PACK_BYTES
  /// Begins each pack before it ends the last, so that the CPU has two chains of work. The last
  /// pack overlaps the one before.
  int run_staggered(const Box& box, int j) const {
    using T = simd::Pack<Real>;
    const int last = box.end[0] - simd::width<T>;
    Vec3<int> at = cell(box.begin[0], j, box.begin[2]);
    auto begun = body.template begin<T>(at.x, at.y, at.z);
    for (int i = box.begin[0]; i < last;) {
      i = std::min(i + simd::width<T>, last);
      const Vec3<int> ending = std::exchange(at, cell(i, j, box.begin[2]));
      const auto half_done = std::exchange(begun, body.template begin<T>(at.x, at.y, at.z));
      body.end(ending.x, ending.y, ending.z, half_done);
    }
    body.end(at.x, at.y, at.z, begun);
    return box.end[0];
  }

  Real run_item(std::int64_t item) const {
    const WithoutSubnormals fast;
    return run(*this, item);
  }

  // The loop is a copy, so that the compiler knows that no store changes it.
  [[gnu::flatten, gnu::noinline]] static Real run(const PackedLoop loop, std::int64_t item) {
    constexpr int lanes = simd::width<simd::Pack<Real>>;
    const Box box = loop.cells.box_of(item);
    simd::Pack<Real> in_lanes{};
    Real largest = 0;
    for (int j = box.begin[1]; j < box.end[1]; ++j) {
      int i = box.begin[0];
      if constexpr (HasTwoHalves<Body>) {
        if (box.extent(0) >= lanes) i = loop.run_staggered(box, j);
      }
      for (; i + lanes <= box.end[0]; i += lanes) loop.visit(i, j, box.begin[2], in_lanes);
      for (; i < box.end[0]; ++i) loop.visit(i, j, box.begin[2], largest);
    }
    for (int n = 0; n < lanes; ++n) largest = simd::max<Real>(in_lanes[n], largest);
    return largest;
  }
#else
  KOKKOS_FORCEINLINE_FUNCTION Real run_item(std::int64_t item) const {
    Real largest = 0;
    cells.template walk<false>(item, [&](int, int i, int j, int k) { visit(i, j, k, largest); });
    return largest;
  }
#endif
};

}  // namespace detail

/// Calls `body.operator()<T>(i, j, k)`, where T is Real, or a pack of the cells from that one on
/// along an axis. A long chain of work is faster if its body `HasTwoHalves`, which must bear
/// being called twice: `end(i, j, k, begin<T>(i, j, k))`.
template <class Real, class Body>
void for_each_packed(const char* label, const ExecutionSpace& space, const Box& box, int along,
                     const Body& body) {
  const detail::BoxWalk cells(detail::turned(box, along), 1);
  detail::launch(label, cells.policy(space), detail::PackedLoop<Real, Body>{cells, along, body});
}

/// The same for a body that returns a T. It waits for the largest of these and 0, NaN aside.
template <class Real, class Body>
Real largest_packed(const char* label, const ExecutionSpace& space, const Box& box, int along,
                    const Body& body) {
  const detail::BoxWalk cells(detail::turned(box, along), 1);
  Real largest = 0;
  const detail::KernelWatch watch(label, space);
  Kokkos::parallel_reduce(detail::tool_label(label), cells.policy(space),
                          detail::PackedLoop<Real, Body>{cells, along, body},
                          Kokkos::Max<Real>(largest));
  return largest;
}

}  // namespace kmiso
