// The yardstick: a triad over three fields of a state's size, which moves what a stage must move.
#include "block.hpp"
#include "kmiso/core/triad.hpp"

namespace kmiso::bench {

void register_bandwidth() {
  register_cases("bandwidth", 2, 0, [](benchmark::State& state, auto real, const Cells& cells) {
    const PeriodicBlock<decltype(real)> own(cells);
    const std::array fields = {own.make_field(), own.make_field(), own.make_field()};
    time_work(state, [&] {
      triad(own.space, fields[0].storage().data(), fields[1].storage().data(),
            fields[2].storage().data(), static_cast<std::int64_t>(fields[0].storage().size()));
    });
    std::array bytes = {3.0 * static_cast<double>(fields[0].storage().size()) * sizeof real};
    own.ranks.sum(bytes);
    state.counters["bytes"] = per_second(bytes[0]);
  });
}

}  // namespace kmiso::bench
