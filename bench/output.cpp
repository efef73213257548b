// Writing a state, beside a plain write of as many bytes. Each ends when the file is on the disk.
#include <unistd.h>

#include "harness.hpp"
#include "kmiso/core/checksum.hpp"
#include "kmiso/core/files.hpp"
#include "kmiso/storage/state_files.hpp"

namespace kmiso::bench {
namespace {

namespace fs = std::filesystem;

constexpr int repeats = 3;

/// Times write(path) for a file in the current folder, which all ranks must share.
template <class Real, class Write>
void time_file(benchmark::State& state, const Cells& cells, const Write& write) {
  const Communicator ranks(MPI_COMM_WORLD);
  const fs::path path = ranks.from_root([] { return fmt::format("kmiso_bench_{}.h5", getpid()); });
  iterate(state, [&] {
    const Kokkos::Timer timer;
    write(ranks, path);
    const double seconds = ranks.max(timer.seconds());
    ranks.on_rank(0, [&] { fs::remove(path); });
    return seconds;
  });
  state.counters["bytes"] = per_second(cell_count(cells) * slot::count * sizeof(Real));
}

template <class Real>
void time_plain_write(benchmark::State& state, const Cells& cells) {
  const std::vector<std::byte> piece(1 << 20, std::byte{1});
  const auto bytes = static_cast<std::int64_t>(cell_count(cells)) * slot::count * sizeof(Real);
  time_file<Real>(state, cells, [&](const Communicator& ranks, const fs::path& path) {
    ranks.on_rank(0, [&] {
      const File file(path, File::Mode::create);
      for (std::size_t done = 0; done < bytes; done += piece.size()) {
        file.write(static_cast<std::int64_t>(done),
                   std::span(piece).first(std::min(piece.size(), bytes - done)));
      }
      file.flush();
    });
  });
}

template <class Real>
void time_state_file(benchmark::State& state, const Cells& cells, bool is_checkpoint) {
  const Simulation<Real> simulation = smooth_flow<Real>("central", cells);
  const ExecutionSpace space;
  const FieldTransfer<Real> transfer(space, simulation.state().layout());
  time_file<Real>(state, cells, [&](const Communicator& ranks, const fs::path& path) {
    const detail::StateFiles<Real> files{
        {space, ranks, simulation.block()}, transfer, simulation.state()};
    detail::RunRecord record;
    record.checksum = checksum(files.site, files.state);
    if (is_checkpoint) return files.write_checkpoint(path, record);
    files.write_snapshot(path, record);
  });
}

}  // namespace

void register_output() {
  register_cases("output/plain", 2, repeats,
                 [](benchmark::State& state, auto real, const Cells& cells) {
                   time_plain_write<decltype(real)>(state, cells);
                 });
  for (const bool is_checkpoint : {false, true}) {
    register_cases(is_checkpoint ? "output/checkpoint" : "output/snapshot", 2, repeats,
                   [=](benchmark::State& state, auto real, const Cells& cells) {
                     time_state_file<decltype(real)>(state, cells, is_checkpoint);
                   });
  }
}

}  // namespace kmiso::bench
