#pragma once

#include <algorithm>
#include <vector>

#include "kmiso/core/decomposition.hpp"

namespace kmiso::test {

/// Each way to spread some ranks over the active axes.
inline std::vector<RankLayout> all_rank_layouts(const Grid& grid, int ranks) {
  std::vector<RankLayout> layouts;
  for (int x = 1; x <= std::min(ranks, grid[0].cells); ++x) {
    for (int y = 1; y <= std::min(ranks, grid[1].cells); ++y) {
      const int z = ranks / (x * y);
      if (x * y * z == ranks && z <= grid[2].cells) layouts.push_back({x, y, z});
    }
  }
  return layouts;
}

}  // namespace kmiso::test
