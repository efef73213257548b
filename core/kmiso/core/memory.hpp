#pragma once

#include <functional>
#include <string>

#include "kmiso/core/grid.hpp"
#include "kmiso/core/placement.hpp"

namespace kmiso {

/// What one rank needs, in bytes.
struct MemoryNeed {
  double fields = 0;  ///< Where kernels run: on the GPU, or on the host in a CPU build.
  double host = 0;
};

/// Such as "1.5 GiB (1610612736 bytes)".
std::string describe_bytes(double bytes);

/// Throws InputError on all ranks if the ranks of some host or GPU need more for `grid` than it has
/// free. The message gives the largest grid of that shape that fits. `need` is the busiest rank's,
/// and throws InputError for a grid that is too small to split.
void require_memory(const Communicator& ranks, const Placement& placement, const Grid& grid,
                    const std::function<MemoryNeed(const Grid&)>& need);

}  // namespace kmiso
