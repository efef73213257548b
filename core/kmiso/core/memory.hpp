#pragma once

#include <string>

#include "kmiso/core/communicator.hpp"

namespace kmiso {

/// What one rank needs, in bytes.
struct MemoryNeed {
  double fields = 0;  ///< Where kernels run: on the GPU, or on the host in a CPU build.
  double host = 0;
};

/// Such as "1.5 GiB (1610612736 bytes)".
std::string describe_bytes(double bytes);

/// Throws InputError on all ranks if the ranks of some host or GPU need more than it has free.
void require_memory(const Communicator& ranks, const MemoryNeed& need);

}  // namespace kmiso
