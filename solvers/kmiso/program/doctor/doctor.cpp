#include <algorithm>
#include <cstdlib>

#include "kmiso/core/config/key.hpp"
#include "kmiso/core/halo.hpp"
#include "kmiso/core/hdf5_file.hpp"
#include "kmiso/core/host.hpp"
#include "kmiso/core/placement.hpp"
#include "kmiso/core/runtime.hpp"
#include "kmiso/core/version.hpp"
#include "kmiso/program/commands.hpp"
#include "kmiso/program/doctor/probes.hpp"
#include "kmiso/program/doctor/report.hpp"
#include "kmiso/program/say.hpp"

namespace kmiso::program {
namespace {

constexpr double gib = 1 << 30;

Facts build_facts() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string mpi = text.data();
  return {
      {"version", std::string(version)},           {"backend", std::string(backend)},
      {"architecture", std::string(architecture)}, {"compiler", std::string(compiler)},
      {"build_type", std::string(build_type)},     {"checked", is_checked},
      {"kokkos", std::string(kokkos_version)},     {"mpi", mpi.substr(0, mpi.find_first_of(",\n"))},
      {"hdf5", Hdf5File::library_version()},       {"hdf5_is_parallel", Hdf5File::is_parallel()}};
}

/// Under another MPI's launcher, each process believes that it is alone.
std::string launcher_fault(const Communicator& ranks) {
  for (const char* const name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    const char* const count = std::getenv(name);
    if (ranks.size() > 1 || count == nullptr || parse_number(count).value_or(1) <= 1) continue;
    return fmt::format(
        "the launcher started {} processes, but MPI sees only one. Use the mpiexec of the MPI that "
        "kmiso was built with",
        count);
  }
  return "";
}

class Examination {
 public:
  Examination(const Communicator& ranks, double start_up_seconds)
      : ranks_(ranks), placement_(ranks, space_) {
    const Device& device = placement_.device;
    free_bytes_ = on_device ? free_device_bytes() : host::free_bytes();
    facts = {{"rank", 1.0 * ranks.rank()},
             {"host", host::name()},
             {"device", device.name},
             {"architecture", device.architecture},
             {"total_memory_gib", device.total_bytes / gib},
             {"free_memory_gib", free_bytes_ / gib},
             {"multiprocessors", 1.0 * device.multiprocessors},
             {"threads", 1.0 * space_.concurrency()},
             {"ranks_on_device", 1.0 * placement_.ranks_on_device},
             {"start_up_seconds", start_up_seconds}};
    add_for_gpu("device_number", 1.0 * device.number);
    add_for_gpu("driver_version", device.driver_version);
    add_for_gpu("runtime_version", device.runtime_version);
    add_for_gpu(
        "halo_path",
        std::string(choose_path(HaloPath::automatic) == HaloPath::device ? "device" : "shared"));
  }

  std::vector<std::string> cautions() const {
    std::vector<std::string> all = placement_.cautions;
    if (!on_device && space_.concurrency() > placement_.device.multiprocessors) {
      all.emplace_back(
          "a rank has more threads than cores: lower OMP_NUM_THREADS, or bind it to more");
    }
    if (is_checked || std::string_view(build_type) == "Debug")
      all.emplace_back("this build is for debugging, and slow");
    return all;
  }

  void run_checks() {
    record("kernel", [&] { return check_kernel(space_); });
    record("reduction", [&] { return check_reduction(space_); });
    record("halo_exchange", [&] { return check_halo(space_, ranks_); });
  }

  /// The ranks of a CPU measure at once, and so share its bandwidth as in a run.
  void measure(bool probes_memory) {
    const double room =
        std::min(free_bytes_ / placement_.ranks_on_device, host::process_limit_bytes() / 4);
    const auto bytes = static_cast<std::int64_t>(
        std::min(room / 8, on_device ? gib / 4 : gib / 4 / placement_.ranks_on_host));
    const auto rates = [&] { measure_rates(bytes); };
    if (on_device) in_turns(rates);
    if (!on_device) ranks_.together(rates);
    if (!probes_memory) return;
    in_turns([&] {
      facts.emplace_back("largest_allocation_gib", largest_allocation(free_bytes_) / gib);
    });
  }

  Facts facts;
  std::string faults;

 private:
  void measure_rates(std::int64_t bytes) {
    facts.emplace_back("memory_bandwidth_gb_s", memory_bandwidth(space_, bytes) / 1e9);
    for (const bool is_pinned : {false, true}) {
      const std::string kind = is_pinned ? "pinned" : "pageable";
      TransferRates rate{};
      if (on_device) rate = transfer_rates(space_, bytes / 4, is_pinned);
      add_for_gpu("upload_" + kind + "_gb_s", rate.upload / 1e9);
      add_for_gpu("download_" + kind + "_gb_s", rate.download / 1e9);
    }
  }

  void add_for_gpu(const std::string& name, const Fact& value) {
    facts.emplace_back(name, nullptr);
    if (on_device) facts.back().second = value;
  }

  void record(const std::string& name, const std::function<std::string()>& check) {
    const std::string fault = check();
    facts.emplace_back(name, fault.empty() ? "right" : "wrong: " + fault);
    if (fault.empty() || !faults.empty()) return;
    faults = fmt::format("the {} is wrong on rank {}: {}", name, ranks_.rank(), fault);
  }

  void in_turns(const std::function<void()>& work) const {
    for (int turn = 0; turn < placement_.most_ranks_on_a_device; ++turn) {
      ranks_.together([&] {
        if (turn == placement_.turn_on_device) work();
      });
    }
  }

  ExecutionSpace space_;
  const Communicator& ranks_;
  Placement placement_;
  double free_bytes_ = 0;
};

}  // namespace

int doctor(const Checkup& request) {
  const Kokkos::Timer start_up;
  const detail::MpiSession mpi;
  const Communicator ranks(MPI_COMM_WORLD);
  Report report{build_facts(), {}, {}, {launcher_fault(ranks)}};
  try {
    const Runtime runtime;
    Examination examination(ranks, start_up.seconds());
    report.cautions = examination.cautions();
    examination.run_checks();
    examination.measure(request.probes_memory);
    report.ranks = ranks.gather(render(examination.facts, request.as_json));
    for (const std::string& fault : ranks.gather(examination.faults))
      report.faults.push_back(fault);
  } catch (const std::exception& error) {
    report.faults.emplace_back(error.what());
  }
  std::erase(report.faults, "");
  if (ranks.is_root()) say("{}", report.render(request.as_json));
  return report.faults.empty() ? exit_status::finished : exit_status::failed;
}

}  // namespace kmiso::program
