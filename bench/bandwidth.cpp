// The yardstick: a triad over three fields of a state's size, which moves what a stage must move.
#include "block.hpp"
#include "kmiso/core/triad.hpp"

namespace kmiso::bench {
namespace {

template <class Real>
struct Triad {
  explicit Triad(const Cells& cells)
      : own(cells), fields{own.make_field(), own.make_field(), own.make_field()} {}

  void operator()() const {
    triad(own.space, fields[0].storage().data(), fields[1].storage().data(),
          fields[2].storage().data(), size());
  }

  double bytes() const {
    std::array all = {3.0 * static_cast<double>(size()) * sizeof(Real)};
    own.ranks.sum(all);
    return all[0];
  }

  std::int64_t size() const { return static_cast<std::int64_t>(fields[0].storage().size()); }

  PeriodicBlock<Real> own;
  std::array<Field<Real>, 3> fields;
};

double measure_triad() {
  // Each host and each GPU gets 1.8 GB of it.
  const Communicator ranks(MPI_COMM_WORLD);
  const Placement placement(ranks, ExecutionSpace());
  const auto sharing = static_cast<int>(ranks.max(placement.ranks_on_device));
  const Triad<double> work({256, 256, 128 * (ranks.size() / sharing)});
  double least = HUGE_VAL;
  for (int trial = 0; trial < 5; ++trial) {
    Kokkos::fence();
    MPI_Barrier(work.own.ranks.handle());
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    least = std::min(least, work.own.ranks.max(timer.seconds()));
  }
  return work.bytes() / least;
}

}  // namespace

double triad_rate() {
  static const double rate = measure_triad();
  return rate;
}

void register_bandwidth() {
  register_cases("bandwidth", 2, 0, [](benchmark::State& state, auto real, const Cells& cells) {
    const Triad<decltype(real)> work(cells);
    report_traffic(state, work.bytes(), time_work(state, work));
  });
}

}  // namespace kmiso::bench
