#include "kmiso/storage/history_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "kmiso/core/config/key.hpp"
#include "kmiso/core/error.hpp"
#include "kmiso/core/files.hpp"

namespace kmiso::detail {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::string> lines_of(const std::filesystem::path& path) {
  std::string text = std::filesystem::exists(path) ? read_text(path) : "";
  std::erase(text, '\r');
  // A crash can leave half a line at the end.
  text.erase(text.rfind('\n') + 1);
  return split(text.starts_with("\ufeff") ? text.substr(3) : text, '\n');
}

}  // namespace

HistoryFile::HistoryFile(const std::filesystem::path& path, std::int64_t last_step)
    : path_(path), last_step_(last_step) {
  const std::vector<std::string> lines = lines_of(path_);
  if (!lines.empty() && lines[0].starts_with("step,")) columns_ = split(lines[0], ',');
  has_later_rows_ = std::filesystem::exists(path_) && kept_text() != read_text(path_);
}

std::string HistoryFile::kept_text() {
  const std::vector<std::string> lines = lines_of(path_);
  if (columns_.empty()) return "";
  std::string text = fmt::format("{}\n", fmt::join(columns_, ","));
  for (const std::string& line : lines) {
    std::vector<std::string> values = split(line, ',');
    const std::optional<double> step = values.empty() ? std::nullopt : parse_number(values[0]);
    if (!step || *step > static_cast<double>(last_step_)) continue;
    latest_row_ = static_cast<std::int64_t>(*step);
    values.resize(columns_.size(), "nan");
    text += fmt::format("{}\n", fmt::join(values, ","));
  }
  return text;
}

void HistoryFile::drop_later_rows() {
  if (std::exchange(has_later_rows_, false)) publish_text(path_, kept_text());
}

void HistoryFile::append(std::int64_t step, const Row& row) {
  if (step == latest_row_) return;
  const std::size_t known = columns_.size();
  for (const auto& [name, value] : row) {
    if (std::ranges::count(columns_, name) == 0) columns_.push_back(name);
  }
  if (columns_.size() > known || !std::filesystem::exists(path_)) publish_text(path_, kept_text());

  std::vector<double> values(columns_.size(), std::nan(""));
  for (const auto& [name, value] : row) {
    values[std::ranges::find(columns_, name) - columns_.begin()] = value;
  }
  const File file(path_, File::Mode::update);
  const std::int64_t end = file.size();
  try {
    file.write(end, fmt::format("{:.17g}\n", fmt::join(values, ",")));
  } catch (const RunError&) {
    file.resize(end);
    throw;
  }
  latest_row_ = last_step_ = step;
}

void HistoryFile::flush() const {
  if (std::filesystem::exists(path_)) File(path_, File::Mode::update).flush();
}

}  // namespace kmiso::detail
