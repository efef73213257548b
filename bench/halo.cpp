// One exchange of a whole state along all axes; over MPI under mpiexec.
#include "block.hpp"

namespace kmiso::bench {

void register_halo() {
  register_cases("halo", 2, 0, [](benchmark::State& state, auto real, const Cells& cells) {
    using Real = decltype(real);
    const PeriodicBlock<Real> own(cells);
    const Field<Real> field = own.make_field();
    const Halo<Real> halo(own.space, own.ranks, own.block, own.layout(), slot::count);
    time_work(state, [&] { halo.exchange(field); });
    const auto ghosts = own.layout().with_ghosts().size() - own.layout().interior().size();
    state.counters["ghost_bytes"] =
        per_second(static_cast<double>(ghosts) * slot::count * sizeof real);
  });
}

}  // namespace kmiso::bench
