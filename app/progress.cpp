#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace kmiso::app {
namespace {

using namespace std::chrono_literals;

std::string as_duration(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e12));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

// Open MPI gives each rank a pseudo-terminal as its output, but not as its error stream.
Progress::Progress(std::int64_t cells)
    : cells_(cells), on_terminal_(isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { end_line(); }

void Progress::end_line() {
  if (std::exchange(line_open_, false)) std::fputc('\n', stdout);
  std::fflush(stdout);
}

double Progress::speed(const Clock& clock, double stepping_seconds) const {
  if (clock.steps() == 0) return 0;
  return 1e-6 * static_cast<double>(cells_) * static_cast<double>(clock.steps()) / stepping_seconds;
}

void Progress::update(const Clock& clock, double stepping_seconds) {
  const Wall::time_point now = Wall::now();
  if (!clock.output_due() && now - last_line_ < (on_terminal_ ? 200ms : 10000ms)) return;
  last_line_ = now;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string line =
      fmt::format("t {:<11.6g} step {:<8} dt {:<9.3g} {:8.2f} M cell-steps/s  {} left",
                  clock.time(), clock.steps(), clock.last_dt(), speed(clock, stepping_seconds),
                  as_duration(elapsed * (1 / clock.progress() - 1)));
  if (on_terminal_) {
    fmt::print("\r{}\033[K", line);
  } else {
    fmt::print("{}\n", line);
  }
  line_open_ = on_terminal_;
  std::fflush(stdout);
}

void Progress::finish(const Clock& clock, double stepping_seconds, const Repairs& repairs) {
  end_line();
  fmt::print(
      "safeguards: {:.0f} cell-steps repaired, {:.0f} retries, {:.3g} of energy added by the "
      "floor\n",
      repairs.cells, repairs.retries, repairs.floor_energy);
  fmt::print("finished at t = {:g} after {} steps in {:.2f} s: {:.2f} M cell-steps/s\n",
             clock.time(), clock.steps(), stepping_seconds, speed(clock, stepping_seconds));
}

}  // namespace kmiso::app
