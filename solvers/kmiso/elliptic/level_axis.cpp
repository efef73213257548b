#include "kmiso/elliptic/level_axis.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace kmiso::detail {
namespace {

void add_tap(Taps& taps, int cell, double weight) {
  taps.cells[taps.count] = cell;
  taps.weights[taps.count++] = weight;
}

}  // namespace

LevelAxis::LevelAxis(const Decomposition& block, int axis, const std::array<Given, 2>& given)
    : place(block.place()[axis]),
      is_active(block.grid()[axis].active()),
      is_periodic(block.grid()[axis].periodic),
      sides(given),
      least_width(block.grid()[axis].is_stretched() ? block.grid()[axis].least_width() : 0) {
  const GridAxis& along = block.grid()[axis];
  for (int n = 0; n <= along.cells; ++n) {
    faces.push_back(!is_active             ? n
                    : along.is_stretched() ? along.face(n) - along.lower
                                           : n * along.spacing());
  }
  for (int n = 0; n <= block.ranks()[axis]; ++n) {
    starts.push_back(static_cast<int>(block_start(along.cells, block.ranks()[axis], n)));
  }
}

int LevelAxis::thinnest_block() const {
  int least = INT_MAX;
  for (std::size_t n = 1; n < starts.size(); ++n)
    least = std::min(least, starts[n] - starts[n - 1]);
  return least;
}

int LevelAxis::ghosts() const {
  return is_split() ? std::min(2, thinnest_block()) : is_active ? 1 : 0;
}

LevelAxis LevelAxis::coarser(double limit) const {
  LevelAxis coarse = *this;
  coarse.faces.clear();
  for (int n = 0; n < cells(); ++n) {
    coarse.faces.push_back(faces[n]);
    if (least_width == 0 || width(n) + width(n + 1) < 2 * limit) ++n;
  }
  coarse.faces.push_back(faces.back());
  for (int& start : coarse.starts) {
    start = static_cast<int>(std::ranges::lower_bound(coarse.faces, faces[start]) -
                             coarse.faces.begin());
  }
  coarse.least_width *= 2;
  return coarse;
}

LevelAxis LevelAxis::gathered() const {
  int group = 2;
  while (blocks() % group != 0) ++group;
  LevelAxis merged = *this;
  merged.starts.clear();
  for (int block = 0; block <= blocks(); block += group) merged.starts.push_back(starts[block]);
  merged.place = place / group;
  return merged;
}

double LevelAxis::face(int index) const {
  const int periods = periods_in(index, cells());
  return faces[index - periods * cells()] + periods * faces.back();
}

int LevelAxis::local(int cell) const {
  return is_split() ? cell - starts[place] : cell - periods_in(cell, cells()) * cells();
}

int LevelAxis::cell_at_start_of(int cell, const LevelAxis& other) const {
  const int periods = periods_in(cell, other.cells());
  const auto above = std::ranges::upper_bound(faces, other.faces[cell - periods * other.cells()]);
  return static_cast<int>(above - faces.begin()) - 1 + periods * cells();
}

std::vector<CellLinks> LevelAxis::links() const {
  std::vector<CellLinks> all;
  for (int cell = starts[place]; cell < starts[place + 1]; ++cell) {
    CellLinks& own = all.emplace_back(CellLinks{width(cell), {local(cell), local(cell)}, {-1, -1}});
    for (int side = 0; side < 2 && is_active && !(is_periodic && cells() == 1); ++side) {
      const int other = cell + 2 * side - 1;
      if (has(other)) own.neighbours[side] = local(other);
      own.beyond[side] = has(other) ? width(other) : sides[side] == Given::value ? 0 : -1;
    }
  }
  return all;
}

Taps LevelAxis::parents(int cell, const LevelAxis& coarse) const {
  const int parent = coarse.cell_at_start_of(cell, *this);
  const int side = cell - cell_at_start_of(parent, coarse);
  if (side == 0 && cell + 1 == cell_at_start_of(parent + 1, coarse)) return {1, {parent}, {1}};
  const int other = parent + 2 * side - 1;
  const double offset = centre(cell) - coarse.centre(parent);
  if (coarse.has(other)) {
    const double share = offset / (coarse.centre(other) - coarse.centre(parent));
    return {2, {parent, other}, {1 - share, share}};
  }
  // A correction is zero where a value is given, and flat where a gradient is.
  return {1,
          {parent},
          {sides[side] == Given::value ? 1 - 2 * std::abs(offset) / coarse.width(parent) : 1}};
}

std::vector<Taps> LevelAxis::interpolation_from(const LevelAxis& coarse) const {
  std::vector<Taps> all;
  for (int cell = starts[place]; cell < starts[place + 1]; ++cell) {
    Taps& taps = all.emplace_back(parents(cell, coarse));
    for (int n = 0; n < taps.count; ++n) taps.cells[n] = coarse.local(taps.cells[n]);
  }
  return all;
}

std::vector<Taps> LevelAxis::restriction_from(const LevelAxis& fine) const {
  std::vector<Taps> all;
  for (int cell = starts[place]; cell < starts[place + 1]; ++cell) {
    Taps& taps = all.emplace_back();
    const int end = fine.cell_at_start_of(cell + 1, *this);
    for (int child = fine.cell_at_start_of(cell, *this) - 1; child <= end; ++child) {
      const Taps parents = fine.has(child) ? fine.parents(child, *this) : Taps{};
      for (int n = 0; n < parents.count; ++n) {
        if (parents.cells[n] == cell) add_tap(taps, fine.local(child), parents.weights[n]);
      }
    }
  }
  return all;
}

std::vector<Taps> LevelAxis::means_from(const LevelAxis& fine) const {
  std::vector<Taps> all;
  for (int cell = starts[place]; cell < starts[place + 1]; ++cell) {
    Taps& taps = all.emplace_back();
    const int end = fine.cell_at_start_of(cell + 1, *this);
    for (int child = fine.cell_at_start_of(cell, *this); child < end; ++child) {
      add_tap(taps, fine.local(child), fine.width(child) / width(cell));
    }
  }
  return all;
}

}  // namespace kmiso::detail
