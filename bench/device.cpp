// Why a simulation asks about its device once, and keeps the answer.
#include "harness.hpp"

namespace kmiso::bench {

void register_device() {
  benchmark::RegisterBenchmark("device/properties/asked", [](benchmark::State& state) {
    const ExecutionSpace space;
    while (state.KeepRunning()) benchmark::DoNotOptimize(query_device(space).multiprocessors);
  });
  benchmark::RegisterBenchmark("device/properties/kept", [](benchmark::State& state) {
    const Device device = query_device(ExecutionSpace());
    while (state.KeepRunning()) benchmark::DoNotOptimize(device.multiprocessors);
  });
  benchmark::RegisterBenchmark("device/free_memory/asked", [](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(free_device_bytes());
  });
}

}  // namespace kmiso::bench
