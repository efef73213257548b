#include "kmiso/program/compare/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kmiso/core/grid.hpp"
#include "kmiso/storage/run_folder.hpp"

namespace kmiso::program {
namespace {

constexpr std::int64_t far = INT64_MAX;

/// Planes between cells; face n lies below cell n.
class Faces {
 public:
  void add(int axis, std::int64_t face) {
    places_[axis].insert(std::ranges::upper_bound(places_[axis], face), face);
  }

  /// The cells between a cell and the nearest face along an axis.
  std::int64_t distance(int axis, std::int64_t index) const {
    const auto above = std::ranges::upper_bound(places_[axis], index);
    return std::min(above == places_[axis].end() ? far : *above - 1 - index,
                    above == places_[axis].begin() ? far : index - above[-1]);
  }

  void cover(const Triple& cell) {
    const std::int64_t gap =
        std::min({distance(0, cell[0]), distance(1, cell[1]), distance(2, cell[2])});
    width_ = std::max(width_, gap);
    is_touched_ = is_touched_ || gap == 0;
  }

  /// The cells from a face that hold all those covered; none if that is much of the grid, or if
  /// no cell lies right at a face.
  std::optional<std::int64_t> narrow_band(const Triple& size) const {
    if (!is_touched_ || width_ >= std::max<std::int64_t>(4, std::ranges::max(size) / 8))
      return std::nullopt;
    double clear = 1;
    for (int axis = 0; axis < 3; ++axis) {
      double count = 0;
      for (std::int64_t index = 0; index < size[axis]; ++index)
        count += distance(axis, index) > width_ ? 1 : 0;
      clear *= count / static_cast<double>(size[axis]);
    }
    return clear >= 0.25 ? std::optional(width_ + 1) : std::nullopt;
  }

 private:
  std::array<std::vector<std::int64_t>, 3> places_;
  std::int64_t width_ = 0;
  bool is_touched_ = false;
};

/// Where the cells that differ lie.
struct Spread {
  Faces walls;
  Faces seams;            ///< Between ranks, and where a periodic axis wraps.
  double most_cells = 0;  ///< That differ in one field.

  Spread(const StateFile& a, const StateFile& b, const std::vector<Norms>& all) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t cells = a.whole().size[axis];
      if (cells == 1) continue;
      for (const std::int64_t end : {std::int64_t{0}, cells}) {
        (a.is_periodic(axis) && b.is_periodic(axis) ? seams : walls).add(axis, end);
      }
      for (const int ranks : {a.ranks(axis), b.ranks(axis)}) {
        for (int place = 1; place < ranks; ++place)
          seams.add(axis, block_start(cells, ranks, place));
      }
    }
    for (const Norms& norms : all) {
      if (norms.differs()) most_cells = std::max(most_cells, cover(a, b, norms));
    }
  }

  double cover(const StateFile& a, const StateFile& b, const Norms& norms) {
    double count = 0;
    all_parts(a.whole(), [&](const Block& part) {
      const std::vector<double> one = a.read(norms.field, part);
      const std::vector<double> other = b.read(norms.field, part);
      for (std::int64_t n = 0; n < part.cells(); ++n) {
        if (!norms.tells_apart(one[n], other[n])) continue;
        ++count;
        walls.cover(part.cell(n));
        seams.cover(part.cell(n));
      }
      return true;
    });
    return count;
  }
};

/// Looks through the earlier snapshots beside the two for the first that differ.
Pattern trace_back(const StateFile& a, const StateFile& b) {
  const char* const other_method =
      "other keys, scheme or sources, or unset or racing memory; a checked build and KMISO_SYNC=1 "
      "can tell";
  Pattern from_the_start{"different from the first step, as the initial states are",
                         "another problem, seed, input file or unit"};
  const double step = std::max(a.number("step").value_or(0), b.number("step").value_or(0));
  if (step == 0) return from_the_start;
  if (step == 1) return {"different from the first step", other_method};
  const auto snapshots_beside = [](const StateFile& file) {
    return detail::numbered_files(std::filesystem::absolute(file.path()).parent_path(), "snapshot",
                                  ".h5");
  };
  const detail::NumberedFiles others = snapshots_beside(b);
  std::optional<double> last_same;
  for (const auto& [number, path] : snapshots_beside(a)) {
    if (!others.contains(number) || std::filesystem::equivalent(path, others.at(number))) break;
    try {
      const StateFile one(path);
      const StateFile other(others.at(number));
      const double earlier_step = one.number("step").value_or(step);
      if (earlier_step > step || one.whole().size != other.whole().size) break;
      if (std::ranges::none_of(measure(one, other), &Norms::differs)) {
        last_same = earlier_step;
      } else if (earlier_step == 0) {
        return from_the_start;
      } else {
        break;
      }
    } catch (const std::runtime_error&) {
      break;
    }
  }
  if (last_same > 0) {
    return {
        fmt::format("different throughout, though the runs agree up to step {:.0f}", *last_same),
        "round-off that an unstable flow has amplified, or a key that was changed on resuming"};
  }
  return {"different from the first step, as far as the snapshots show",
          fmt::format("{}. Compare runs with time.max_steps=1 to be sure", other_method)};
}

}  // namespace

Pattern find_pattern(const StateFile& a, const StateFile& b, const std::vector<Norms>& norms) {
  if (std::isinf(std::ranges::max(norms, {}, &Norms::largest).largest)) {
    return {"not finite", "a run that blew up, or memory that was never set"};
  }
  const Spread spread(a, b, norms);
  const Triple& size = a.whole().size;
  const std::optional<std::int64_t> from_walls = spread.walls.narrow_band(size);
  const std::optional<std::int64_t> from_seams = spread.seams.narrow_band(size);
  const double share = spread.most_cells / static_cast<double>(a.whole().cells());
  if (from_walls && (!from_seams || *from_walls <= *from_seams)) {
    return {fmt::format("only near physical boundaries, within {} cell(s)", *from_walls),
            "another boundary condition, or ghost cells that a boundary leaves unset"};
  }
  if (auto pattern = find_shift(a, b, norms)) return *pattern;
  if (auto pattern = find_transposition(a, b, norms)) return *pattern;
  if (from_seams) {
    return {
        fmt::format("only at rank boundaries or periodic ends, within {} cell(s)", *from_seams),
        "a halo that is stale: a stencil wider than the ghost cells, a missing exchange or fence, "
        "or an MPI that mishandles GPU memory (try mpi.halo_path=host)"};
  }
  if (share < 0.01) {
    return {fmt::format("only in {:.0f} cell(s), away from the boundaries", spread.most_cells),
            "a stray write or a damaged file, or a limiter that round-off has tipped"};
  }
  return trace_back(a, b);
}

}  // namespace kmiso::program
