#include "kmiso/program/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "kmiso/program/say.hpp"

namespace kmiso::program {
namespace {

using namespace std::chrono_literals;

std::string as_duration(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e12));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

// Open MPI gives each rank a pseudo-terminal as its output, but not as its error stream.
Progress::Progress(std::int64_t cells, const Clock& at_start)
    : cells_(cells),
      first_step_(at_start.steps()),
      first_progress_(at_start.progress()),
      on_terminal_(isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { end_line(); }

void Progress::end_line() {
  if (std::exchange(line_open_, false)) say("\n");
}

double Progress::speed(const Clock& clock, double stepping_seconds) const {
  const auto steps = static_cast<double>(clock.steps() - first_step_);
  return steps == 0 ? 0 : 1e-6 * static_cast<double>(cells_) * steps / stepping_seconds;
}

void Progress::update(const Clock& clock, double stepping_seconds) {
  const Wall::time_point now = Wall::now();
  if (!clock.output_due() && now - last_line_ < (on_terminal_ ? 200ms : 10000ms)) return;
  last_line_ = now;
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const double done = clock.progress() - first_progress_;
  const std::string line =
      fmt::format("t {:<11.6g} step {:<8} dt {:<9.3g} {:8.2f} M cell-steps/s  {} left",
                  clock.time(), clock.steps(), clock.last_dt(), speed(clock, stepping_seconds),
                  as_duration(done > 0 ? elapsed * (1 - clock.progress()) / done : 0));
  if (on_terminal_) {
    say("\r{}\033[K", line);
  } else {
    say("{}\n", line);
  }
  line_open_ = on_terminal_;
}

void Progress::finish(const Clock& clock, double stepping_seconds, const Repairs& repairs,
                      const std::string& stop_remark) {
  end_line();
  say("safeguards: {:.0f} cell-steps repaired, {:.0f} retries, {:.3g} of energy added by the "
      "floor\n",
      repairs.cells, repairs.retries, repairs.floor_energy);
  if (!stop_remark.empty()) say("{}\n", stop_remark);
  say("{} at t = {:g} after {} steps{} in {:.2f} s: {:.2f} M cell-steps/s\n",
      stop_remark.empty() ? "finished" : "stopped", clock.time(), clock.steps(),
      first_step_ > 0 ? fmt::format(", the last {}", clock.steps() - first_step_) : "",
      stepping_seconds, speed(clock, stepping_seconds));
}

}  // namespace kmiso::program
