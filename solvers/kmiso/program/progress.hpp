#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "kmiso/physics/repairs.hpp"
#include "kmiso/simulation/clock.hpp"

namespace kmiso::program {

/// Reports on a run: one line that rewrites itself on a terminal, and plain lines elsewhere.
class Progress {
 public:
  Progress(std::int64_t cells, const Clock& at_start);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void end_line();
  void update(const Clock& clock, double stepping_seconds);
  /// `stop_remark` says why a run has stopped early, and is empty if it has not.
  void finish(const Clock& clock, double stepping_seconds, const Repairs& repairs,
              const std::string& stop_remark);

 private:
  using Wall = std::chrono::steady_clock;

  double speed(const Clock& clock, double stepping_seconds) const;

  std::int64_t cells_;
  std::int64_t first_step_;
  double first_progress_;
  bool on_terminal_;
  bool line_open_ = false;
  Wall::time_point start_ = Wall::now();
  Wall::time_point last_line_ = start_;
};

}  // namespace kmiso::program
