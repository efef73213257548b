// The yardstick: a triad over three fields of a state's size, which moves what a stage must move.
#include "block.hpp"

namespace kmiso::bench {
namespace {

template <class Real>
void triad(const ExecutionSpace& space, const Field<Real>& first, const Field<Real>& second,
           const Field<Real>& result) {
  const Real* const a = first.storage().data();
  const Real* const b = second.storage().data();
  Real* const c = result.storage().data();
  // A GPU thread needs several loads in flight to keep the memory busy.
  constexpr int streams = on_device ? 4 : 1;
  const auto length = static_cast<std::int64_t>(result.storage().size()) / streams;
  Kokkos::parallel_for(
      "kmiso::bench::triad", detail::FlatPolicy(space, 0, length), KOKKOS_LAMBDA(std::int64_t n) {
        Real sums[streams];
        for (int s = 0; s < streams; ++s) sums[s] = a[n + s * length] + 3 * b[n + s * length];
        for (int s = 0; s < streams; ++s) c[n + s * length] = sums[s];
      });
}

}  // namespace

void register_bandwidth() {
  register_cases("bandwidth", 2, 0, [](benchmark::State& state, auto real, const Cells& cells) {
    const PeriodicBlock<decltype(real)> own(cells);
    const std::array fields = {own.make_field(), own.make_field(), own.make_field()};
    time_work(state, [&] { triad(own.space, fields[0], fields[1], fields[2]); });
    std::array bytes = {3.0 * static_cast<double>(fields[0].storage().size()) * sizeof real};
    own.ranks.sum(bytes);
    state.counters["bytes"] = per_second(bytes[0]);
  });
}

}  // namespace kmiso::bench
