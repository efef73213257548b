// Exchanges of a whole state; over MPI under mpiexec.
#include "block.hpp"

namespace kmiso::bench {
namespace {

template <class Real>
void time_exchange(benchmark::State& state, const Cells& cells, HaloPath path, bool only_messages) {
  const PeriodicBlock<Real> own(cells);
  const Field<Real> field = own.make_field();
  const Halo<Real> halo(own.space, own.ranks, own.block, own.layout(), slot::count, path);
  std::vector<int> axes;
  std::int64_t ghosts = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (only_messages && own.block.ranks()[axis] == 1) continue;
    axes.push_back(axis);
    ghosts += 2 * ghost_slab(own.layout(), axis, Side::lower).size();
  }
  time_work(state, [&] {
    for (const int axis : axes) halo.exchange(field, axis);
  });
  state.counters["ghost_bytes"] =
      per_second(static_cast<double>(ghosts) * slot::count * sizeof(Real));
}

}  // namespace

void register_halo() {
  const auto add = [](const char* stem, HaloPath path, bool only_messages) {
    register_cases(stem, 2, 0, [=](benchmark::State& state, auto real, const Cells& cells) {
      time_exchange<decltype(real)>(state, cells, path, only_messages);
    });
  };
  add("halo", HaloPath::automatic, false);
  if (Communicator(MPI_COMM_WORLD).size() == 1) return;
  add("messages/host", HaloPath::host, true);
  add("messages/shared", HaloPath::shared, true);
}

}  // namespace kmiso::bench
