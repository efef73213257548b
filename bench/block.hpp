#pragma once

#include "harness.hpp"

namespace kmiso::bench {

/// This rank's share of a periodic grid, whose widths along x differ by `ratio`.
template <class Real>
struct PeriodicBlock {
  static constexpr int ghost_width = 2;

  explicit PeriodicBlock(const Cells& cells, double ratio = 1)
      : grid{{{sine_axis({cells[0], 0, 1, true}, ratio),
               {cells[1], 0, 1, true},
               {cells[2], 0, 1, true}}}},
        block(grid, choose_rank_layout(grid, ranks.size(), ghost_width), ranks.rank(),
              ghost_width) {}

  Layout layout() const { return layout_of<Real>(block); }

  Field<Real> make_field() const {
    require_memory(ranks, Placement(ranks, space), grid, [&](const Grid& other) {
      return MemoryNeed{static_cast<double>(other.cell_count()) / ranks.size() * slot::count *
                        sizeof(Real)};
    });
    Field<Real> field("kmiso::bench", space, layout(), slot::count);
    Kokkos::deep_copy(space, field.storage(), Real(1.5));
    return field;
  }

  ExecutionSpace space;
  Communicator ranks{MPI_COMM_WORLD};
  Grid grid;
  Decomposition block;
};

}  // namespace kmiso::bench
