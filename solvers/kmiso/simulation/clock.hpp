#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace kmiso {

/// The times origin + n·interval. Where the two are short decimals, so are the times: the third
/// multiple of 0.1 is 0.3, just as a `time.tend` of 0.3 is.
class Schedule {
 public:
  explicit Schedule(double interval, double origin = 0);

  /// The first time that is later than `time` by more than rounding.
  double after(double time) const;
  /// How many of the times lie in (from, to], if `to` counts as one.
  double count(double from, double to) const;

 private:
  double time_of(double number) const;

  double interval_;
  double origin_;
  bool is_decimal_;
};

/// A run's time and step count. Steps land exactly on the times of each schedule and on the end.
class Clock {
 public:
  /// The first schedule is that of the snapshots.
  Clock(double end_time, const std::vector<Schedule>& schedules,
        std::optional<std::int64_t> max_steps);

  double time() const { return time_; }
  double end_time() const { return end_time_; }
  std::int64_t steps() const { return steps_; }
  /// The length of the last step; 0 before the first.
  double last_dt() const { return last_dt_; }
  bool finished() const;
  /// True at the start, at each time of a schedule, and when the run is finished.
  bool output_due(int schedule = 0) const { return alarms_[schedule].rang || finished(); }
  /// The same, but not at the end unless that is one of the times.
  bool is_on(int schedule) const { return alarms_[schedule].rang; }
  /// True if the clock is at `time`, to within rounding, or past it.
  bool has_reached(double time) const;
  /// From 0 to 1, by time or by steps, whichever limit is nearer.
  double progress() const;
  /// The most outputs that the run has yet to make.
  double output_count(int schedule = 0) const;

  /// Goes to where an earlier run stopped.
  void resume(double time, std::int64_t steps, double last_dt);
  /// Steps land on this time too.
  void pause_at(double time) { pause_ = time; }
  /// `stable_dt`, or less where that lands on the next output.
  double limit(double stable_dt) const;
  void advance(double dt);

 private:
  struct Alarm {
    Schedule schedule;
    double next;
    bool rang;
  };

  double next_stop() const;

  double end_time_;
  std::optional<std::int64_t> max_steps_;
  std::vector<Alarm> alarms_;
  double pause_ = 0;
  double time_ = 0;
  double last_dt_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace kmiso
