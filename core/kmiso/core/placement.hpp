#pragma once

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/device.hpp"

namespace kmiso {

/// How the ranks share hosts and devices. All ranks make it together.
struct Placement {
  Placement(const Communicator& ranks, const ExecutionSpace& space);

  Device device;
  int ranks_on_host = 0;
  int ranks_on_device = 0;
  int turn_on_device = 0;  ///< This rank's place among those.
  int most_ranks_on_a_device = 0;
  /// The ranks of this host with their GPUs, in one line.
  std::string map;

  /// What the user should be told, the same on all ranks.
  std::vector<std::string> cautions;
};

}  // namespace kmiso
