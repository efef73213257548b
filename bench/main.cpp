#include "harness.hpp"
#include "kmiso/core/host.hpp"

namespace {

struct SilentReporter final : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void describe_run(const kmiso::Communicator& ranks) {
  using namespace kmiso;
  const std::map<std::string, std::string> facts = {
      {"kmiso", version},
      {"backend", backend},
      {"architecture", architecture},
      {"compiler", compiler},
      {"build_type", build_type},
      {"kokkos", kokkos_version},
      {"device", query_device(ExecutionSpace()).name},
      {"processor", host::processor_name()},
      {"ranks", std::to_string(ranks.size())},
      {"threads", std::to_string(on_device ? 1 : ExecutionSpace().concurrency())},
      {"triad_bytes_per_second", fmt::format("{:.4g}", bench::triad_rate())}};
  for (const auto& [name, fact] : facts) benchmark::AddCustomContext(name, fact);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace kmiso;
  return guarded_main([&] {
    const Communicator ranks(MPI_COMM_WORLD);
    // Only the first rank reports, so only it may open the output file.
    const auto names_output = [](std::string_view flag) {
      return flag.starts_with("--benchmark_out");
    };
    if (!ranks.is_root())
      argc = static_cast<int>(std::remove_if(argv, argv + argc, names_output) - argv);
    benchmark::Initialize(&argc, argv);
    if (argc > 1) throw InputError(fmt::format("unknown argument {}; try --help", argv[1]));
    describe_run(ranks);
    bench::register_bandwidth();
    bench::register_steps();
    bench::register_terms();
    bench::register_radiation();
    bench::register_elliptic();
    bench::register_kernels();
    bench::register_halo();
    bench::register_output();
    bench::register_himeno();
    bench::register_device();
    SilentReporter silent;
    benchmark::RunSpecifiedBenchmarks(ranks.is_root() ? nullptr : &silent);
    benchmark::Shutdown();
  });
}
