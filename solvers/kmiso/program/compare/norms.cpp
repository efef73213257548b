#include "kmiso/program/compare/norms.hpp"

#include <algorithm>

namespace kmiso::program {
namespace {

Norms measure_field(const StateFile& a, const StateFile& b, const std::string& field) {
  Norms norms{field};
  all_parts(a.whole(), [&](const Block& part) {
    const std::vector<double> one = a.read(field, part);
    const std::vector<double> other = b.read(field, part);
    for (std::int64_t n = 0; n < part.cells(); ++n) {
      const bool is_finite = std::isfinite(one[n]) && std::isfinite(other[n]);
      const double difference = is_finite ? std::abs(one[n] - other[n]) : HUGE_VAL;
      if (is_finite)
        norms.magnitude = std::max({norms.magnitude, std::abs(one[n]), std::abs(other[n])});
      norms.mean += difference;
      norms.root_mean_square += difference * difference;
      if (difference <= norms.largest) continue;
      norms.largest = difference;
      norms.worst_cell = part.cell(n);
      norms.worst_values = {one[n], other[n]};
    }
    return true;
  });
  const auto cells = static_cast<double>(a.whole().cells());
  norms.mean /= cells;
  norms.root_mean_square = std::sqrt(norms.root_mean_square / cells);
  return norms;
}

/// A component that should be zero holds the rounding errors of those that are not.
double scale_of(const Norms& norms, const std::vector<Norms>& all, bool cleaning_has_a_speed,
                bool are_means) {
  const auto largest = [&](const char* prefix) {
    double most = 0;
    for (const Norms& other : all) {
      if (other.field.starts_with(prefix)) most = std::max(most, other.magnitude);
    }
    return most;
  };
  const double speed = std::max(largest("velocity_"), std::sqrt(largest("specific_energy")));
  // A mean field can cancel to nothing, so there the field that matches the gas' energy stands in.
  const double field =
      std::max(largest("magnetic_"), are_means ? speed * std::sqrt(largest("density")) : 0);
  if (norms.field.starts_with("velocity_")) return speed;
  if (norms.field.starts_with("magnetic_")) return field;
  if (norms.field != "cleaning") return norms.magnitude;
  return std::max(norms.magnitude, field * (cleaning_has_a_speed ? speed : 1));
}

}  // namespace

double round_off(const StateFile& a, const StateFile& b, const std::string& field) {
  const double steps = std::max({0.0, a.number("step").value_or(0), b.number("step").value_or(0)});
  return 100 * std::max(a.epsilon(field), b.epsilon(field)) * std::sqrt(1 + steps);
}

std::vector<Norms> measure(const StateFile& a, const StateFile& b,
                           std::optional<double> relative_tolerance) {
  std::vector<Norms> all;
  for (const std::string& field : a.fields()) {
    if (b.has(field)) all.push_back(measure_field(a, b, field));
  }
  const Input::Entry* const scheme = a.config().find("mhd.scheme");
  const bool is_miso = scheme != nullptr && scheme->items == std::vector<std::string>{"miso"};
  for (Norms& norms : all)
    norms.tolerance = relative_tolerance.value_or(round_off(a, b, norms.field)) *
                      scale_of(norms, all, is_miso, a.holds_means());
  return all;
}

}  // namespace kmiso::program
