// The patterns in which one file holds the other's values in other places.
#include <fmt/format.h>

#include <algorithm>

#include "kmiso/core/grid.hpp"
#include "kmiso/program/compare/patterns.hpp"

namespace kmiso::program {
namespace {

constexpr int most_shifts_tried = 4;

/// True if cell n of `a` is cell n + shift of `b`, wherever both exist.
bool matches_shifted(const StateFile& a, const StateFile& b, const Norms& norms, int axis,
                     std::int64_t shift) {
  Block shared = a.whole();
  shared.first[axis] = std::max<std::int64_t>(0, -shift);
  shared.size[axis] -= std::abs(shift);
  return all_parts(shared, [&](const Block& part) {
    Block moved = part;
    moved.first[axis] += shift;
    return std::ranges::equal(
        a.read(norms.field, part), b.read(norms.field, moved),
        [&](double one, double other) { return !norms.tells_apart(one, other); });
  });
}

/// With `turns_vectors`, the components along the two axes change places too.
bool matches_transposed(const StateFile& a, const StateFile& b, const Norms& norms, int first,
                        int second, bool turns_vectors) {
  std::string partner = norms.field;
  for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
    if (turns_vectors && norms.field.ends_with(std::string("_") + axis_names[from]))
      partner.back() = axis_names[to];
  }
  if (!b.has(partner)) return !turns_vectors;
  return all_parts(a.whole(), [&](const Block& part) {
    Block turned = part;
    std::swap(turned.first[first], turned.first[second]);
    std::swap(turned.size[first], turned.size[second]);
    const std::vector<double> one = a.read(norms.field, part);
    const std::vector<double> other = b.read(partner, turned);
    for (std::int64_t n = 0; n < part.cells(); ++n) {
      Triple cell = Block{{}, part.size}.cell(n);
      std::swap(cell[first], cell[second]);
      if (norms.tells_apart(one[n],
                            other[(cell[2] * turned.size[1] + cell[1]) * turned.size[0] + cell[0]]))
        return false;
    }
    return true;
  });
}

}  // namespace

/// The line through the worst cell proposes shifts, and the whole of each field decides.
std::optional<Pattern> find_shift(const StateFile& a, const StateFile& b,
                                  const std::vector<Norms>& all) {
  const Norms& lead = *std::ranges::find_if(all, &Norms::differs);
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t cells = a.whole().size[axis];
    Block line{lead.worst_cell, {1, 1, 1}};
    line.first[axis] = 0;
    line.size[axis] = cells;
    const std::vector<double> one = a.read(lead.field, line);
    const std::vector<double> other = b.read(lead.field, line);
    // A long uniform stretch matches at any shift, so each test starts from the worst cell.
    const auto fits = [&](std::int64_t shift) {
      const std::int64_t worst = lead.worst_cell[axis];
      const auto agrees = [&](std::int64_t n) {
        return std::min(n, n + shift) < 0 || std::max(n, n + shift) >= cells ||
               !lead.tells_apart(one[n], other[n + shift]);
      };
      if (!agrees(worst - shift)) return false;
      for (std::int64_t n = 0; n < cells; ++n) {
        if (!agrees((worst + n) % cells)) return false;
      }
      // A difference that the shift only pushes out of sight proves nothing.
      for (std::int64_t n = std::abs(shift); n < cells - std::abs(shift); ++n) {
        if (lead.tells_apart(one[n], other[n])) return true;
      }
      return false;
    };
    int tried = 0;
    for (std::int64_t n = 2; n / 2 <= cells / 2 && tried < most_shifts_tried; ++n) {
      const std::int64_t shift = n % 2 == 0 ? n / 2 : -(n / 2);
      if (!fits(shift)) continue;
      ++tried;
      if (!std::ranges::all_of(
              all, [&](const Norms& norms) { return matches_shifted(a, b, norms, axis, shift); }))
        continue;
      return Pattern{
          fmt::format("shifted by {:+} cell(s) along {}", shift, axis_names[axis]),
          "an index that is off, a ghost width counted twice or not at all, or another origin"};
    }
  }
  return std::nullopt;
}

std::optional<Pattern> find_transposition(const StateFile& a, const StateFile& b,
                                          const std::vector<Norms>& norms) {
  for (const auto& [first, second] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
    Triple turned = a.whole().size;
    std::swap(turned[first], turned[second]);
    if (turned != b.whole().size || turned[first] * turned[second] == 1) continue;
    for (const bool turns_vectors : {false, true}) {
      const auto matches = [&, first = first, second = second](const Norms& field) {
        return matches_transposed(a, b, field, first, second, turns_vectors);
      };
      if (!std::ranges::all_of(norms, matches)) continue;
      return Pattern{
          fmt::format("transposed in {} and {}{}", axis_names[first], axis_names[second],
                      turns_vectors ? ", with the vectors' components" : ""),
          turns_vectors
              ? "the same problem, laid along other axes"
              : "an array indexed [x, y, z], as MISO's and Fortran's are, taken for [z, y, x]"};
    }
  }
  return std::nullopt;
}

}  // namespace kmiso::program
