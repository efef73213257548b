#include "kmiso/simulation/clock.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kmiso {
namespace {

/// Times that differ by less than this share are the same.
constexpr double same_time = 1e-12;

double round_to_digits(double value, int digits) {
  std::array<char, 32> text{};
  const char* const end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digits - 1).ptr;
  std::from_chars(text.begin(), end, value);
  return value;
}

}  // namespace

Schedule::Schedule(double interval, double origin)
    : interval_(interval),
      origin_(origin),
      is_decimal_(round_to_digits(interval, 9) == interval &&
                  round_to_digits(origin, 9) == origin) {}

double Schedule::time_of(double number) const {
  const double time = origin_ + number * interval_;
  return is_decimal_ ? round_to_digits(time, 15) : time;
}

double Schedule::after(double time) const {
  const double passed = time * (1 + same_time);
  // The quotient may be rounded to either side of a whole number.
  const double number = std::floor((passed - origin_) / interval_);
  for (const double further : {0, 1, 2}) {
    if (time_of(number + further) > passed) return time_of(number + further);
  }
  return std::nextafter(passed, HUGE_VAL);
}

double Schedule::count(double from, double to) const {
  if (to <= from) return 0;
  return 1 + std::max(0.0, std::ceil((to * (1 - same_time) - after(from)) / interval_));
}

Clock::Clock(double end_time, const std::vector<Schedule>& schedules,
             std::optional<std::int64_t> max_steps)
    : end_time_(end_time), max_steps_(max_steps) {
  for (const Schedule& schedule : schedules) alarms_.push_back({schedule, schedule.after(0), true});
}

bool Clock::finished() const { return time_ >= end_time_ || (max_steps_ && steps_ >= *max_steps_); }

bool Clock::has_reached(double time) const { return time <= time_ * (1 + same_time); }

double Clock::progress() const {
  if (finished()) return 1;
  const double by_steps =
      max_steps_ ? static_cast<double>(steps_) / static_cast<double>(*max_steps_) : 0;
  return std::max(time_ / end_time_, by_steps);
}

double Clock::output_count(int schedule) const {
  double stops = alarms_[schedule].schedule.count(time_, end_time_);
  if (max_steps_) stops = std::min(stops, std::max(0.0, static_cast<double>(*max_steps_ - steps_)));
  return stops + (alarms_[schedule].rang ? 1 : 0);
}

void Clock::resume(double time, std::int64_t steps, double last_dt) {
  time_ = time;
  steps_ = steps;
  last_dt_ = last_dt;
  for (Alarm& alarm : alarms_) alarm = {alarm.schedule, alarm.schedule.after(time), false};
}

double Clock::next_stop() const {
  double output = std::ranges::min(alarms_, {}, &Alarm::next).next;
  if (!has_reached(pause_) && pause_ * (1 + same_time) < output) output = pause_;
  return output < end_time_ * (1 - same_time) ? output : end_time_;
}

double Clock::limit(double stable_dt) const { return std::min(stable_dt, next_stop() - time_); }

void Clock::advance(double dt) {
  const double stop = next_stop();
  const bool lands = dt >= stop - time_ || time_ + dt >= stop;
  time_ = lands ? stop : time_ + dt;
  last_dt_ = dt;
  ++steps_;
  for (Alarm& alarm : alarms_) {
    // This is the test of `after`, so that a resumed run expects the same times as this one.
    alarm.rang = has_reached(alarm.next);
    if (alarm.rang) alarm.next = alarm.schedule.after(time_);
  }
}

}  // namespace kmiso
