#include "kmiso/core/launch.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "kmiso/core/device.hpp"
#include "kmiso/core/field_guard.hpp"
#include "kmiso/core/runtime.hpp"

namespace kmiso::detail {
namespace {

// A signal handler can reach nothing else. These are used only while kernels are watched.
std::atomic<const char*> running = nullptr;
struct sigaction earlier_actions[NSIG];

/// A CPU kernel faults with a signal, and so does Kokkos when a reduction fails on a GPU.
void name_kernel(int number) {
  if (const char* const label = running.exchange(nullptr)) {
    for (const char* const part : {"kmiso: error: kernel ", label, " failed with a signal\n"}) {
      if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
    }
  }
  sigaction(number, &earlier_actions[number], nullptr);
  raise(number);
}

bool start_watching() {
  const char* const wish = std::getenv("KMISO_SYNC");
  if (!is_checked && (wish == nullptr || *wish == '\0' || std::strcmp(wish, "0") == 0))
    return false;
  struct sigaction action {};
  action.sa_handler = name_kernel;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) {
    sigaction(number, &action, &earlier_actions[number]);
  }
  return true;
}

}  // namespace

bool watches_kernels() {
  static const bool watches = start_watching();
  return watches;
}

void fail_in_kernel(const std::string& fault) {
  // Other threads of the kernel may have met the same fault.
  static std::mutex only_one;
  only_one.lock();
  const char* const label = running;
  const std::string place =
      label != nullptr ? "kernel " + std::string(label) : "code outside kmiso's loops";
  std::fflush(stdout);
  std::fprintf(stderr, "kmiso: error: %s failed: %s\n", place.c_str(), fault.c_str());
  std::_Exit(exit_status::failed);
}

void KernelWatch::begin(const char* label) const {
  end();
  running = label;
}

void KernelWatch::end() const {
  if (const std::string error = wait_for_device(*space_); !error.empty()) fail_in_kernel(error);
  report_bad_access_on_device();
  running = nullptr;
}

}  // namespace kmiso::detail
