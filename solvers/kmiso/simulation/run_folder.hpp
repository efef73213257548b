#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "kmiso/core/config/config.hpp"

namespace kmiso::detail {

/// The files under `io.save_dir`. Only one rank calls the members that touch the disk.
class RunFolder {
 public:
  using Row = std::vector<std::pair<const char*, double>>;

  explicit RunFolder(const Config& config);

  /// Throws InputError if a run here could not write, or would destroy files unasked.
  void check(const std::filesystem::path& input_file) const;
  /// Makes the folder, without the files of an earlier run.
  void prepare() const;

  /// Where a snapshot is written, so that a snapshot's own name never holds half a file.
  std::filesystem::path unfinished_snapshot() const;
  void publish_snapshot(std::int64_t number) const;
  void append_history(const Row& row, bool with_header) const;

 private:
  std::vector<std::filesystem::path> earlier_files() const;

  std::filesystem::path folder_;
  int digits_;
  bool overwrite_;
};

}  // namespace kmiso::detail
