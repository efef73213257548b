#pragma once

#include <vector>

#include "kmiso/core/decomposition.hpp"

namespace kmiso::test {

/// Each way to spread some ranks over the active axes.
inline std::vector<RankLayout> all_rank_layouts(const Grid& grid, int ranks) {
  std::vector<RankLayout> layouts;
  for (int x = 1; x <= (grid[0].active() ? ranks : 1); ++x) {
    for (int y = 1; y <= (grid[1].active() ? ranks : 1); ++y) {
      const int z = ranks / (x * y);
      if (x * y * z == ranks && (z == 1 || grid[2].active())) layouts.push_back({x, y, z});
    }
  }
  return layouts;
}

}  // namespace kmiso::test
