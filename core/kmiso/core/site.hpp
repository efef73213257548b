#pragma once

#include "kmiso/core/box.hpp"
#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/layout.hpp"

namespace kmiso {

/// Where one rank works: its execution space, its fellow ranks and its block.
struct Site {
  const ExecutionSpace& space;
  const Communicator& ranks;
  const Decomposition& block;
};

/// All cells of a grid, by their global indices.
inline Box whole_box(const Grid& grid) {
  return {{0, 0, 0}, {grid[0].cells, grid[1].cells, grid[2].cells}};
}

/// That of a block's fields.
template <class Real>
Layout layout_of(const Decomposition& block) {
  return {block.cells(), block.ghosts(), sizeof(Real)};
}

}  // namespace kmiso
