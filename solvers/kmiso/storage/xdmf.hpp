// The XDMF index through which ParaView and VisIt open a series of HDF5 files beside it.
#pragma once

#include <filesystem>
#include <vector>

namespace kmiso::detail {

/// Makes the index list just these files, less any that are damaged.
void write_xdmf(const std::filesystem::path& index,
                const std::vector<std::filesystem::path>& files);

/// Adds a file in place, so that a long series does not cost the square of its length. A crash can
/// tear the index, which `write_xdmf` mends when the run resumes.
void extend_xdmf(const std::filesystem::path& index, const std::filesystem::path& file);

}  // namespace kmiso::detail
