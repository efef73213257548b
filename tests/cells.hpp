#pragma once

#include "kmiso/core/box.hpp"

namespace kmiso::test {

/// Calls visit(i, j, k) on the host, for each cell in order.
template <class Visit>
void visit_cells(const Box& box, const Visit& visit) {
  for (int k = box.begin[2]; k < box.end[2]; ++k) {
    for (int j = box.begin[1]; j < box.end[1]; ++j) {
      for (int i = box.begin[0]; i < box.end[0]; ++i) visit(i, j, k);
    }
  }
}

}  // namespace kmiso::test
