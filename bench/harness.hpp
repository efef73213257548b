// What the benchmark suites share.
#pragma once

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>
#include <kmiso/kmiso.hpp>
#include <span>

#include "kmiso/core/profile.hpp"

namespace kmiso::bench {

using Cells = std::array<int, 3>;

inline constexpr std::array<Cells, 5> sizes = {
    {{32, 32, 32}, {128, 128, 128}, {256, 256, 256}, {128, 128, 1}, {2048, 2048, 1}}};
inline constexpr std::array schemes = {"central", "miso", "hlld", "wenoz"};

void register_bandwidth();
void register_device();
void register_elliptic();
void register_halo();
void register_himeno();
void register_kernels();
void register_output();
void register_radiation();
void register_steps();
void register_terms();

inline double cell_count(const Cells& cells) { return 1.0 * cells[0] * cells[1] * cells[2]; }

/// A rate: `amount` in each iteration.
inline benchmark::Counter per_second(double amount) {
  return {amount, benchmark::Counter::kIsIterationInvariantRate};
}

/// The bytes a second of a triad over arrays that no cache holds, on all ranks together. It is
/// measured at the first call.
double triad_rate();

/// For work that must move so many bytes on all ranks, in so many seconds.
inline void report_traffic(benchmark::State& state, double bytes, double seconds) {
  if (bytes == 0) return;
  state.counters["bytes"] = per_second(bytes);
  state.counters["of_triad"] = bytes / seconds / triad_rate();
}

/// A case that is too large for the memory is skipped.
template <class Body>
benchmark::internal::Benchmark* register_case(const std::string& name, const Body& body) {
  auto* const entry = benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    try {
      body(state);
    } catch (const InputError& too_large) {
      state.SkipWithError(too_large.what());
    }
  });
  return entry->UseManualTime()->Unit(benchmark::kMillisecond);
}

/// Registers "<stem>/<precision>/<size>" for body(state, Real{}, cells), at each size in both
/// precisions. With `iterations` of 0, the library chooses the number.
template <class Body>
void register_cases(const std::string& stem, int least_dimensions, int iterations, const Body& body,
                    std::span<const Cells> grids = sizes) {
  const auto add = [&](auto real, const char* precision, const Cells& cells) {
    const auto name = fmt::format("{}/{}/{}x{}x{}", stem, precision, cells[0], cells[1], cells[2]);
    auto* const entry =
        register_case(name, [=](benchmark::State& state) { body(state, real, cells); });
    if (iterations > 0) entry->Iterations(iterations);
  };
  for (const Cells& cells : grids) {
    if (least_dimensions == 3 && cells[2] == 1) continue;
    add(double{}, "double", cells);
    add(float{}, "float", cells);
  }
}

/// Runs the iterations; `measure` returns the seconds of one. The slowest rank's time counts, so
/// all ranks agree on their number. Returns the mean.
template <class Measure>
double iterate(benchmark::State& state, const Measure& measure) {
  const Communicator ranks(MPI_COMM_WORLD);
  measure();  // Loads the kernels and warms the caches.
  double total = 0;
  while (state.KeepRunning()) {
    const double seconds = ranks.max(measure());
    state.SetIterationTime(seconds);
    total += seconds;
  }
  return total / static_cast<double>(state.iterations());
}

/// Times `work` until its kernels have ended.
template <class Work>
double time_work(benchmark::State& state, const Work& work) {
  return iterate(state, [&] {
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    return timer.seconds();
  });
}

/// The bytes that the kernels of `work` must move, on all ranks.
template <class Work>
double declared_bytes(const Work& work) {
  const Profile profile;
  work();
  std::array<double, 1> bytes{};
  for (const auto& [label, phase] : profile.phases()) bytes[0] += phase.bytes;
  Communicator(MPI_COMM_WORLD).sum(bytes);
  return bytes[0];
}

/// Times `work`, and reports the traffic that its kernels declare.
template <class Work>
void time_with_traffic(benchmark::State& state, const Work& work) {
  const double seconds = time_work(state, work);
  report_traffic(state, declared_bytes(work), seconds);
}

/// Smooth periodic MHD with no zero field, which never ends and writes nothing.
inline Input smooth_flow_input(const std::string& scheme, const Cells& cells) {
  return Input::parse(fmt::format(
      "problem.name: mhd3d_alfven_wave\nalfven_wave.flow: 0.3\nmhd.scheme: {}\neos.gm: 1.4\n"
      "grid: {{i_size: {}, j_size: {}, k_size: {}}}\ndomain.periodic: {{x: on, y: on, z: on}}\n"
      "time: {{tend: 1e9, dt_output: 1e9}}\nio.enabled: false",
      scheme == "wenoz" ? "hlld\nmhd.reconstruction: wenoz" : scheme, cells[0], cells[1],
      cells[2]));
}

template <class Real>
Simulation<Real> smooth_flow(const std::string& scheme, const Cells& cells) {
  const Config config = configure_built_in(smooth_flow_input(scheme, cells));
  return {config, make_built_in<Real>(config)};
}

}  // namespace kmiso::bench
