#include "kmiso/core/triad.hpp"

namespace kmiso {

template <class Real>
void triad(const ExecutionSpace& space, const Real* first, const Real* second, Real* result,
           std::int64_t size) {
  // A GPU thread needs several loads in flight to keep the memory busy.
  constexpr int streams = on_device ? 4 : 1;
  const std::int64_t length = size / streams;
  detail::launch(
      "kmiso::triad", detail::FlatPolicy(space, 0, length), KOKKOS_LAMBDA(std::int64_t n) {
        Real sums[streams];
        for (int s = 0; s < streams; ++s)
          sums[s] = first[n + s * length] + 3 * second[n + s * length];
        for (int s = 0; s < streams; ++s) result[n + s * length] = sums[s];
      });
}

template void triad(const ExecutionSpace&, const float*, const float*, float*, std::int64_t);
template void triad(const ExecutionSpace&, const double*, const double*, double*, std::int64_t);

}  // namespace kmiso
