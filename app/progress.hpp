#pragma once

#include <chrono>
#include <cstdint>

#include "kmiso/physics/scheme.hpp"
#include "kmiso/simulation/clock.hpp"

namespace kmiso::app {

/// Reports on a run: one line that rewrites itself on a terminal, and plain lines elsewhere.
class Progress {
 public:
  explicit Progress(std::int64_t cells);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(const Clock& clock, double stepping_seconds);
  void finish(const Clock& clock, double stepping_seconds, const Repairs& repairs);

 private:
  using Wall = std::chrono::steady_clock;

  double speed(const Clock& clock, double stepping_seconds) const;
  void end_line();

  std::int64_t cells_;
  bool on_terminal_;
  bool line_open_ = false;
  Wall::time_point start_ = Wall::now();
  Wall::time_point last_line_ = start_;
};

}  // namespace kmiso::app
