#include "kmiso/core/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>

#include "kmiso/core/error.hpp"
#include "kmiso/core/kokkos.hpp"

namespace kmiso {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The tightest limit on this process' control group, which is how schedulers ration memory.
double control_group_limit() {
  double tightest = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
      std::ifstream file("/sys/fs/cgroup" / group.relative_path() / "memory.max");
      if (double limit = 0; file >> limit) tightest = std::min(tightest, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return tightest;
}

double free_on_host() {
  std::ifstream report("/proc/meminfo");
  for (std::string word; report >> word;) {
    if (double kib = 0; word == "MemAvailable:" && report >> kib) {
      return std::min(1024 * kib, control_group_limit());
    }
  }
  return unlimited;
}

double address_space_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<double>(limit.rlim_cur);
}

double free_on_device() {
  std::size_t free = SIZE_MAX;
  [[maybe_unused]] std::size_t total = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  cudaMemGetInfo(&free, &total);
#elif defined(KOKKOS_ENABLE_HIP)
  static_cast<void>(hipMemGetInfo(&free, &total));
#elif defined(KOKKOS_ENABLE_SYCL)
  free = ExecutionSpace().sycl_queue().get_device().get_info<sycl::info::device::global_mem_size>();
#endif
  return static_cast<double>(free);
}

int device_count() {
#if KOKKOS_VERSION >= 40300
  return std::max(1, Kokkos::num_devices());
#else
  return 1;
#endif
}

void require(double needed, double free, const char* place) {
  if (needed <= free) return;
  throw InputError(fmt::format(
      "the grid does not fit in memory: it needs {} {}, where {} is free. Use fewer cells, "
      "precision=float, or more {}",
      describe_bytes(needed), place, describe_bytes(free), on_device ? "GPUs" : "hosts"));
}

}  // namespace

std::string describe_bytes(double bytes) {
  constexpr std::array units = {"KiB", "MiB", "GiB", "TiB", "PiB"};
  double scaled = bytes / 1024;
  std::size_t unit = 0;
  for (; scaled >= 1024 && unit + 1 < units.size(); ++unit) scaled /= 1024;
  return fmt::format("{:.1f} {} ({:.0f} bytes)", scaled, units[unit], bytes);
}

void require_memory(const Communicator& ranks, const MemoryNeed& need) {
  const double own_host_bytes = need.host + (on_device ? 0 : need.fields);
  const double host_bytes = ranks.sum_on_host(own_host_bytes);
  const double ranks_per_device = std::ceil(ranks.sum_on_host(1) / device_count());
  ranks.together([&] {
    if (on_device) require(ranks_per_device * need.fields, free_on_device(), "on a GPU");
    require(host_bytes, free_on_host(), "on a host");
    require(own_host_bytes, address_space_limit(), "in one process");
  });
}

}  // namespace kmiso
