#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "kmiso/core/files.hpp"
#include "kmiso/storage/run_record.hpp"

namespace kmiso::detail {

using NumberedFiles = std::map<std::int64_t, std::filesystem::path>;

/// The files named `<stem>.<number><suffix>` in a folder, which need not exist.
NumberedFiles numbered_files(const std::filesystem::path& folder, const std::string& stem,
                             const std::string& suffix);

/// The names of a run's files, and who may write them. Only one rank touches the disk through it.
class RunFolder {
 public:
  explicit RunFolder(std::filesystem::path root);
  explicit RunFolder(const Config& config);

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path file(const std::string& series, std::int64_t number) const;
  std::filesystem::path index(const std::string& series) const;
  std::filesystem::path checkpoint(std::int64_t step) const;
  std::filesystem::path history() const { return root_ / "history.csv"; }

  NumberedFiles files(const std::string& series) const;
  NumberedFiles checkpoints() const;
  /// The snapshots, and each light output that is configured or has an index.
  std::vector<std::string> series() const;
  /// All that kmiso has written here, with the snapshots and checkpoints first.
  std::vector<std::filesystem::path> all_files() const;

  /// Throws InputError if a run could not write here, or another is doing so. It writes nothing.
  void check_access() const;
  /// Makes the folder and keeps other runs out, until `unlock`. Throws InputError.
  void lock();
  bool is_locked() const { return lock_ != nullptr; }
  void unlock() { lock_.reset(); }

  /// Makes a new folder for files that a resumed run will replace.
  std::filesystem::path new_attic() const;

 private:
  std::filesystem::path folder_of(const std::string& series) const;
  InputError in_use() const;

  std::filesystem::path root_;
  int digits_ = 0;
  std::vector<std::string> configured_series_;
  std::unique_ptr<File> lock_;
};

}  // namespace kmiso::detail
