#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace kmiso::detail {

/// A run's `history.csv`. A resumed run may have other columns than the file: the file then gets
/// the columns of both, with `nan` for values that were never measured.
class HistoryFile {
 public:
  using Row = std::vector<std::pair<std::string, double>>;

  /// Takes up the whole rows that the file has, as far as `last_step`. It writes nothing.
  HistoryFile(const std::filesystem::path& path, std::int64_t last_step);

  /// True if the file has more than those rows.
  bool has_later_rows() const { return has_later_rows_; }
  /// Leaves only those rows in the file.
  void drop_later_rows();

  /// Adds a row, unless the file has one for this step.
  void append(std::int64_t step, const Row& row);
  void flush() const;

 private:
  /// The header and the rows to keep, in the columns of `columns_`.
  std::string kept_text();

  std::filesystem::path path_;
  std::int64_t last_step_;
  std::int64_t latest_row_ = -1;
  std::vector<std::string> columns_;
  bool has_later_rows_ = false;
};

}  // namespace kmiso::detail
