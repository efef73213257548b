// MISO's output format: a folder of text files and raw arrays, one for each output and rank.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "kmiso/core/grid.hpp"
#include "kmiso/storage/run_record.hpp"

namespace kmiso::detail {

/// The part of the grid that one of MISO's ranks saved.
struct MisoBlock {
  int rank;
  std::array<int, 3> offset;  ///< The global index of its first cell that is not a ghost.
  std::array<int, 3> cells;
  std::array<int, 3> ghosts;
};

/// A folder in MISO's format, as its `config.yaml` describes it. Faults throw RunError.
class MisoFolder {
 public:
  /// Of the folder that kmiso writes to, where `io.save_dir` is taken.
  static constexpr const char* inner_name = "kmiso";

  /// Null if `root` holds no such run.
  static std::optional<MisoFolder> find(const std::filesystem::path& root);
  /// The one that kmiso has written for a run in `save_dir`, if any.
  static std::optional<MisoFolder> find_own(const std::filesystem::path& save_dir);
  /// Where a run's outputs go, as one block: in `io.save_dir`, or in a folder below it if it has a
  /// `config.yaml` that kmiso did not write. This writes nothing.
  static MisoFolder plan(const Config& config, bool keeps_earlier_names);

  MisoFolder(std::filesystem::path root, std::string config);

  const std::filesystem::path& root() const { return root_; }
  const std::string& config() const { return config_; }
  bool is_own() const;
  bool has_foreign_byte_order() const;

  /// The numbers of the outputs that have a clock file, in order.
  std::vector<std::int64_t> outputs() const;
  /// The time and step of an output, as a record to resume from.
  RunRecord record(std::int64_t number) const;
  std::vector<MisoBlock> blocks() const;
  MisoBlock whole_block() const;
  std::filesystem::path field_file(std::int64_t number, int rank) const;
  /// The clock and field files that kmiso wrote for this run, from an output on.
  std::vector<std::filesystem::path> files_from(std::int64_t number) const;
  std::vector<std::filesystem::path> all_files() const;
  /// A file of another run in the folders that this one would write to, if there is one.
  std::optional<std::filesystem::path> foreign_file() const;

  /// Writes the files that describe the run.
  void describe(const Grid& grid, int value_bytes) const;
  /// Adds an output to the run, once its field file is in place.
  void add_output(std::int64_t number, double time, std::int64_t step) const;
  /// Makes the latest output that is there the run's last.
  void count_outputs() const;

 private:
  /// The value of the first of these keys that the configuration has.
  std::optional<std::string> setting(std::initializer_list<std::string> names) const;
  int whole_number(const std::string& name, int least) const;
  std::filesystem::path folder(const std::string& kind) const;
  /// A folder outside the root is this run's only if a file in it says so.
  bool owns(const std::string& kind) const;
  bool is_outside(const std::string& kind) const;
  std::vector<std::filesystem::path> files_of(const std::string& kind, std::int64_t first) const;
  int digits() const;
  std::filesystem::path clock_file(std::int64_t number) const;

  std::filesystem::path root_;
  std::string config_;
  Input keys_;
};

/// Tells one state of a run that MISO itself wrote from another; empty if `root` holds none.
std::string latest_miso_clock(const std::filesystem::path& root);

}  // namespace kmiso::detail
