#include "kmiso/core/host.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "kmiso/core/config/key.hpp"

namespace kmiso::host {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

/// What follows the colon in the first line of a report that starts with `key`.
std::string reported(const char* report, const std::string& key) {
  std::ifstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t value = line.find_first_not_of(' ', line.find(':') + 1);
    if (line.starts_with(key) && value != std::string::npos) return line.substr(value);
  }
  return "";
}

double reported_bytes(const std::string& key) {
  const std::string amount = reported("/proc/meminfo", key);
  return 1024 * parse_number(amount.substr(0, amount.find(' '))).value_or(HUGE_VAL);
}

/// The tightest limit on this process' control group, which is how schedulers ration memory.
double control_group_limit() {
  double tightest = HUGE_VAL;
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

}  // namespace

std::string name() { return system_names().nodename; }

std::string processor_name() { return reported("/proc/cpuinfo", "model name"); }

std::string architecture() { return system_names().machine; }

int usable_cores() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return CPU_COUNT(&cores);
}

double total_bytes() { return reported_bytes("MemTotal:"); }

double free_bytes() { return std::min(reported_bytes("MemAvailable:"), control_group_limit()); }

double process_limit_bytes() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace kmiso::host
