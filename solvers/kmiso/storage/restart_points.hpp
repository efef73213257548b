// Decides, from what a folder holds, whether a run starts afresh or where it can go on from.
#pragma once

#include "kmiso/core/communicator.hpp"
#include "kmiso/storage/miso_folder.hpp"

namespace kmiso::detail {

/// A checkpoint or snapshot, or an output of a folder in MISO's format.
struct RestartPoint {
  std::filesystem::path path;
  std::optional<std::int64_t> miso_output;

  std::string describe() const;
  /// Throws a RunError on all ranks if it is damaged.
  RunRecord record(const Communicator& ranks) const;
  MisoFolder miso_folder(const Communicator& ranks) const;
};

struct RestartPoints {
  std::vector<RestartPoint> latest_first;  ///< None for a fresh start.
  bool are_of_another_run = false;         ///< They come from `io.start_from`.
};

/// Throws InputError on all ranks if the run could not write, or would mix with or destroy files
/// unasked. It writes nothing.
RestartPoints find_restart_points(const Config& config, const std::filesystem::path& input_file,
                                  const Communicator& ranks);

/// All that kmiso has written to a run's folder, in either format.
std::vector<std::filesystem::path> own_files(const Config& config);

}  // namespace kmiso::detail
