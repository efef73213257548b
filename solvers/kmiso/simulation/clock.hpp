#pragma once

#include <cstdint>
#include <optional>

namespace kmiso {

/// A run's time and step count. Steps land exactly on output times and on the end.
class Clock {
 public:
  Clock(double end_time, double output_interval, std::optional<std::int64_t> max_steps);

  double time() const { return time_; }
  std::int64_t steps() const { return steps_; }
  /// The length of the last step; 0 before the first.
  double last_dt() const { return last_dt_; }
  bool finished() const;
  /// True at the start, at each output time, and when the run is finished.
  bool output_due() const { return landed_ || finished(); }
  /// From 0 to 1, by time or by steps, whichever limit is nearer.
  double progress() const;
  /// The most outputs that the run makes.
  double output_count() const;

  /// `stable_dt`, or less where that lands on the next output.
  double limit(double stable_dt) const;
  void advance(double dt);

 private:
  double next_stop() const;

  double end_time_;
  double output_interval_;
  std::optional<std::int64_t> max_steps_;
  double time_ = 0;
  double last_dt_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t stops_ = 0;
  bool landed_ = true;
};

}  // namespace kmiso
