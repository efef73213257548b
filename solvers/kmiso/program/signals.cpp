#include "kmiso/program/signals.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace kmiso::program {
namespace {

std::atomic<int> received = 0;

}  // namespace

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) { received = number; };
  action.sa_flags = SA_RESTART;
  sigemptyset(&action.sa_mask);
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) {
    sigaddset(&action.sa_mask, number);
    sigaction(number, &action, nullptr);
  }
  // A launcher can pass on its own blocked signals.
  sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
  // Under nohup, the run goes on.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

const char* stop_signal() {
  switch (received) {
    case SIGTERM: return "SIGTERM";
    case SIGINT: return "SIGINT";
    case SIGUSR1: return "SIGUSR1";
    case SIGHUP: return "SIGHUP";
    default: return nullptr;
  }
}

}  // namespace kmiso::program
