#pragma once

#include "harness.hpp"

namespace kmiso::bench {

/// This rank's share of a periodic grid, with room checked for some fields of a state's size.
template <class Real>
struct PeriodicBlock {
  static constexpr int ghost_width = 2;

  PeriodicBlock(const Cells& cells, int fields)
      : grid{{{{cells[0], 0, 1, true}, {cells[1], 0, 1, true}, {cells[2], 0, 1, true}}}},
        block(grid, choose_rank_layout(grid, ranks.size(), ghost_width), ranks.rank(), ghost_width),
        layout(block.cells(), block.ghosts(), sizeof(Real)) {
    const auto values = static_cast<double>(layout.component_stride()) * fields * slot::count;
    require_memory(ranks, {values * sizeof(Real)});
  }

  Field<Real> make_field() const {
    Field<Real> field("kmiso::bench", space, layout, slot::count);
    Kokkos::deep_copy(space, field.storage(), Real(1.5));
    return field;
  }

  ExecutionSpace space;
  Communicator ranks{MPI_COMM_WORLD};
  Grid grid;
  Decomposition block;
  Layout layout;
};

}  // namespace kmiso::bench
