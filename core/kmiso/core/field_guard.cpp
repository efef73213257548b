#include "kmiso/core/field_guard.hpp"

#include <fmt/format.h>

#include <bit>

#include "kmiso/core/halo.hpp"
#include "kmiso/core/loops.hpp"

namespace kmiso::detail {

template <class Real>
void poison_ghosts(const ExecutionSpace& space, Real* origin, const Layout& layout,
                   int components) {
  const auto poison = static_cast<Real>(std::bit_cast<float>(0x7f800000U | poison_payload));
  const FieldSpan<Real> places(origin, layout);
  for (int axis = 0; axis < 3; ++axis) {
    for (const Side side : {Side::lower, Side::upper}) {
      for_each(
          "kmiso::poison_ghosts", space, ghost_slab(layout, axis, side), components,
          KOKKOS_LAMBDA(int c, int i, int j, int k) {
            origin[places.offset(c, i, j, k)] = poison;
          });
    }
  }
}

template void poison_ghosts(const ExecutionSpace&, float*, const Layout&, int);
template void poison_ghosts(const ExecutionSpace&, double*, const Layout&, int);

#ifdef KMISO_CHECKED

BadAccess* device_report() {
  static BadAccess* access = nullptr;
  if (on_device && access == nullptr) {
    access =
        new (Kokkos::kokkos_malloc<PinnedSpace>("kmiso::bad_access", sizeof *access)) BadAccess{};
    Kokkos::push_finalize_hook([] { Kokkos::kokkos_free<PinnedSpace>(access); });
  }
  return access;
}

void report(const BadAccess& access) {
  const auto [i, j, k] = access.place;
  const std::string value = fmt::format("component {} of {} in cell ({}, {}, {})", access.component,
                                        access.field, i, j, k);
  if (access.kind == BadAccess::unset_ghost) {
    fail_in_kernel(fmt::format("it read {}, a ghost cell that is not set", value));
  }
  if (access.kind == BadAccess::outside_memory) {
    fail_in_kernel(fmt::format("offset {} of {} is out of range", i, access.field));
  }
  const Box& box = access.cells;
  fail_in_kernel(fmt::format(
      "{} is out of range: the field has {} component(s), from cell ({}, {}, {}) to ({}, {}, {})",
      value, access.components, box.begin[0], box.begin[1], box.begin[2], box.end[0] - 1,
      box.end[1] - 1, box.end[2] - 1));
}

void report_bad_access_on_device() {
  if (on_device && device_report()->kind != BadAccess::none) report(*device_report());
}

#else

void report_bad_access_on_device() {}

#endif

}  // namespace kmiso::detail
