#include "signals.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace kmiso::app {
namespace {

std::atomic<int> received = 0;

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) { received = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

const char* stop_signal() {
  switch (received) {
    case SIGTERM: return "SIGTERM";
    case SIGINT: return "SIGINT";
    case SIGUSR1: return "SIGUSR1";
    default: return nullptr;
  }
}

}  // namespace kmiso::app
