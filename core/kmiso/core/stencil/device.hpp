// The GPU's loop shapes. Their settings were tuned on Hopper GPUs; a spilled register costs more
// than a lower occupancy does.
#pragma once

#include <type_traits>

#include "kmiso/core/stencil/centred.hpp"
#include "kmiso/core/stencil/marching.hpp"
#include "kmiso/core/stencil/row.hpp"
#include "kmiso/core/stencil/tile.hpp"

namespace kmiso::detail {

template <class Kernel>
using FaceStencil = std::conditional_t<
    Kernel::last_axis == 0, RowStencil<Kernel>,
    std::conditional_t<Kernel::first_axis == 0, TileStencil<Kernel>, MarchingStencil<Kernel>>>;

template <class Kernel>
void launch_stencil(const char* label, const ExecutionSpace& space, const StencilRange& range,
                    const Kernel& kernel, typename Peak<typename Kernel::Real>::Recorder peak) {
  using Loop = std::conditional_t<has_faces<Kernel>, FaceStencil<Kernel>, CentredStencil<Kernel>>;
  const Loop loop(kernel, range, peak, space.concurrency());
  Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<Loop::threads, Loop::teams>> policy(
      space, loop.league(), Loop::threads);
  if (Loop::scratch_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(Loop::scratch_bytes));
  launch(label, policy, loop);
}

}  // namespace kmiso::detail
