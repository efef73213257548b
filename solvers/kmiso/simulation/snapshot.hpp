#pragma once

#include <filesystem>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/physics/state.hpp"

namespace kmiso::detail {

struct SnapshotLabel {
  double time;
  std::int64_t step;
  std::string config;
};

/// Writes the whole grid to one HDF5 file. Ranks take turns, so none holds more than its block.
template <class Real>
void write_snapshot(const std::filesystem::path& path, const SnapshotLabel& label,
                    const ExecutionSpace& space, const Communicator& ranks,
                    const Decomposition& block, const Field<Real>& state);

}  // namespace kmiso::detail
