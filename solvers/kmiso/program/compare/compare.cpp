#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "kmiso/core/error.hpp"
#include "kmiso/core/grid.hpp"
#include "kmiso/core/runtime.hpp"
#include "kmiso/program/commands.hpp"
#include "kmiso/program/compare/patterns.hpp"
#include "kmiso/program/say.hpp"

namespace kmiso::program {
namespace {

/// Each of these prints what it finds, and returns true if the files agree.
bool check_grid(const StateFile& a, const StateFile& b) {
  const Triple& size = a.whole().size;
  if (size != b.whole().size) {
    say("grid: differs: {} and {} cells\n", fmt::join(size, " x "),
        fmt::join(b.whole().size, " x "));
    return false;
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const std::int64_t index : {std::int64_t{0}, size[axis] - 1}) {
      const std::optional<double> one = a.coordinate(axis, index);
      const std::optional<double> other = b.coordinate(axis, index);
      if (!one || !other) continue;
      const double span = std::abs(*a.coordinate(axis, size[axis] - 1) - *a.coordinate(axis, 0));
      if (std::abs(*one - *other) <= 1e-6 * (span > 0 ? span : std::abs(*one))) continue;
      say("grid: differs: cell {} along {} is at {} and at {}\n", index, axis_names[axis], *one,
          *other);
      return false;
    }
  }
  say("grid: the same, {} cells\n", fmt::join(size, " x "));
  return true;
}

bool check_time(const StateFile& a, const StateFile& b, double tolerance) {
  const std::optional<double> one = a.number("time");
  const std::optional<double> other = b.number("time");
  if (!one || !other) return true;
  const bool agree = std::abs(*one - *other) <= tolerance * std::abs(*one);
  say("time: {}: {} and {}, at steps {:.0f} and {:.0f}\n", agree ? "the same" : "differs", *one,
      *other, a.number("step").value_or(0), b.number("step").value_or(0));
  return agree;
}

/// Leaves out the keys that cannot change a state.
bool check_config(const StateFile& a, const StateFile& b) {
  if (a.config().entries().empty() || b.config().entries().empty()) return true;
  std::map<std::string, std::array<std::string, 2>> keys;
  for (const int side : {0, 1}) {
    for (const Input::Entry& entry : (side == 0 ? a : b).config().entries()) {
      const auto starts = [&](const char* prefix) { return entry.name.starts_with(prefix); };
      const bool sets_steps = starts("io.outputs.") && entry.name.ends_with(".dt");
      if ((starts("io.") && !sets_steps) || starts("mpi.") || starts("time.max_")) continue;
      keys[entry.name][side] = fmt::format("{}", fmt::join(entry.items, ", "));
    }
  }
  std::erase_if(keys, [](const auto& key) { return key.second[0] == key.second[1]; });
  const auto shown = [](const std::string& value) { return value.empty() ? "unset" : value; };
  say("configuration: {}\n", keys.empty() ? "the same" : "differs");
  for (const auto& [name, values] : keys)
    say("  {}: {} and {}\n", name, shown(values[0]), shown(values[1]));
  return keys.empty();
}

bool check_fields(const StateFile& file, const StateFile& other) {
  std::vector<std::string> unmatched = file.fields();
  std::erase_if(unmatched, [&](const std::string& field) { return other.has(field); });
  if (!unmatched.empty()) say("fields: only {} has {}\n", file.path(), fmt::join(unmatched, ", "));
  return unmatched.empty();
}

void print_norms(const std::vector<Norms>& all) {
  say("\n{:<17}{:>10}{:>10}{:>10}{:>11}  worst cell (i, j, k)\n", "difference in", "mean", "rms",
      "largest", "tolerance");
  for (const Norms& norms : all) {
    const std::string worst = fmt::format("{} ({}): {} and {}", norms.differs() ? " *" : "  ",
                                          fmt::join(norms.worst_cell, ", "), norms.worst_values[0],
                                          norms.worst_values[1]);
    say("{:<17}{:>10.2e}{:>10.2e}{:>10.2e}{:>11.2e}{}\n", norms.field, norms.mean,
        norms.root_mean_square, norms.largest, norms.tolerance, norms.largest > 0 ? worst : "");
  }
}

void print_pattern(const Pattern& pattern) {
  say("\npattern: {}\n", pattern.name);
  if (!pattern.cause.empty()) say("likely cause: {}\n", pattern.cause);
}

bool files_agree(const StateFile& a, const StateFile& b, std::optional<double> wanted_tolerance) {
  const auto shared =
      std::ranges::find_if(a.fields(), [&](const std::string& field) { return b.has(field); });
  const bool same_grid = check_grid(a, b);
  const bool same_time =
      check_time(a, b,
                 std::max(wanted_tolerance.value_or(0),
                          shared != a.fields().end() ? round_off(a, b, *shared) : 0));
  const bool same_config = check_config(a, b);
  const bool b_has_all = check_fields(a, b);
  const bool same_fields = check_fields(b, a) && b_has_all;
  if (shared == a.fields().end()) return false;
  if (a.whole().size != b.whole().size) {
    print_pattern(
        find_transposition(a, b, measure(a, a, wanted_tolerance.value_or(round_off(a, b, *shared))))
            .value_or(
                Pattern{"different grids",
                        "other grid keys; kmiso.resample in Python can bring them together"}));
    return false;
  }
  const std::vector<Norms> norms = measure(a, b, wanted_tolerance);
  print_norms(norms);
  if (std::ranges::any_of(norms, &Norms::differs)) {
    Pattern pattern = find_pattern(a, b, norms);
    if (!same_config) pattern.cause = "the keys above; else " + pattern.cause;
    if (!same_time) pattern.cause = "the different times; else " + pattern.cause;
    print_pattern(pattern);
    return false;
  }
  if (std::ranges::max(norms, {}, &Norms::largest).largest == 0) {
    print_pattern({"identical", ""});
  } else {
    print_pattern({wanted_tolerance ? "within the tolerance" : "round-off",
                   wanted_tolerance ? "" : "another backend, compiler or precision"});
  }
  return same_grid && same_time && same_fields;
}

}  // namespace

int compare(const Comparison& request) {
  try {
    const bool agree =
        files_agree(StateFile(request.first), StateFile(request.second), request.tolerance);
    return agree ? exit_status::finished : exit_status::failed;
  } catch (const std::exception& error) {
    fmt::print(stderr, "kmiso: error: {}\n", error.what());
    return exit_status::bad_input;
  }
}

}  // namespace kmiso::program
