#pragma once

#include <cstring>
#include <type_traits>

#include "kmiso/core/loops.hpp"

namespace kmiso {

/// Lets kernels that do other work also find the largest of some non-negative values, with no pass
/// over memory of its own.
template <class Real>
class Peak {
 public:
  /// Non-negative numbers order as their bits do, and GPUs have atomic maxima of integers.
  using Bits = std::conditional_t<sizeof(Real) == 4, unsigned int, unsigned long long>;

  /// What a kernel captures.
  struct Recorder {
    Bits* largest = nullptr;

    KOKKOS_FORCEINLINE_FUNCTION void record(Real value) const {
      if (!(value > 0)) return;
      Bits bits = 0;
      memcpy(&bits, &value, sizeof bits);
      // A stale read is too small, and only costs an atomic operation.
      if (bits > *static_cast<volatile Bits*>(largest)) Kokkos::atomic_fetch_max(largest, bits);
    }
  };

  struct Handover {
    Bits* largest;
    Bits* result;

    KOKKOS_INLINE_FUNCTION void operator()(std::int64_t /*item*/) const {
      *result = *largest;
      *largest = 0;
    }
  };

  explicit Peak(const ExecutionSpace& space)
      : largest_(Kokkos::view_alloc(space, std::string("kmiso::peak"))),
        result_("kmiso::peak::result") {}

  Recorder recorder() const { return {largest_.data()}; }

  /// Waits for `space`, returns the largest value recorded, and starts again from zero.
  Real take(const ExecutionSpace& space) const {
    detail::launch("kmiso::peak::take", detail::FlatPolicy(space, 0, 1),
                   Handover{largest_.data(), result_.data()});
    fence("kmiso::peak::take", space);
    Real value = 0;
    std::memcpy(&value, result_.data(), sizeof value);
    return value;
  }

 private:
  Kokkos::View<Bits, MemorySpace> largest_;
  Kokkos::View<Bits, PinnedSpace> result_;
};

}  // namespace kmiso
