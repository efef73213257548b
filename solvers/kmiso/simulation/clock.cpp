#include "kmiso/simulation/clock.hpp"

#include <algorithm>
#include <cmath>

namespace kmiso {
namespace {

/// An output this close to the end, as a share of it, is the end: 3 × 0.3 is not 0.9 in binary.
constexpr double same_time = 1e-12;

}  // namespace

Clock::Clock(double end_time, double output_interval, std::optional<std::int64_t> max_steps)
    : end_time_(end_time), output_interval_(output_interval), max_steps_(max_steps) {}

bool Clock::finished() const { return time_ >= end_time_ || (max_steps_ && steps_ >= *max_steps_); }

double Clock::progress() const {
  if (finished()) return 1;
  const double by_steps =
      max_steps_ ? static_cast<double>(steps_) / static_cast<double>(*max_steps_) : 0;
  return std::max(time_ / end_time_, by_steps);
}

double Clock::output_count() const {
  const double stops = std::ceil(end_time_ * (1 - same_time) / output_interval_);
  return 1 + (max_steps_ ? std::min(stops, static_cast<double>(*max_steps_)) : stops);
}

double Clock::next_stop() const {
  const double output = static_cast<double>(stops_ + 1) * output_interval_;
  return output < end_time_ * (1 - same_time) ? output : end_time_;
}

double Clock::limit(double stable_dt) const { return std::min(stable_dt, next_stop() - time_); }

void Clock::advance(double dt) {
  const double stop = next_stop();
  landed_ = dt >= stop - time_ || time_ + dt >= stop;
  time_ = landed_ ? stop : time_ + dt;
  last_dt_ = dt;
  ++steps_;
  if (landed_) ++stops_;
}

}  // namespace kmiso
