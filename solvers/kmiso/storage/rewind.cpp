#include "kmiso/storage/rewind.hpp"

#include "kmiso/storage/keys.hpp"
#include "kmiso/storage/miso_folder.hpp"
#include "kmiso/storage/xdmf.hpp"

namespace kmiso::detail {
namespace {

namespace fs = std::filesystem;

std::int64_t count_of(const RunRecord& record, const std::string& series) {
  const auto found = record.series.find(series);
  return found == record.series.end() ? 0 : found->second.count;
}

/// MISO's folders can be on another disk.
void move(const fs::path& file, const fs::path& folder) {
  std::error_code other_disk;
  fs::rename(file, folder / file.filename(), other_disk);
  if (!other_disk) return;
  fs::copy(file, folder);
  fs::remove(file);
}

}  // namespace

Rewound rewind_folder(const RunFolder& folder, const RunRecord& record, const fs::path& source) {
  std::vector<fs::path> later;
  for (const auto& [step, path] : folder.checkpoints()) {
    if (step >= record.step && path != source) later.push_back(path);
  }
  std::map<std::string, std::vector<fs::path>> kept;
  for (const std::string& series : folder.series()) kept[series] = {};
  for (const auto& [series, progress] : record.series) kept[series] = {};
  for (auto& [series, earlier] : kept) {
    for (const auto& [number, path] : folder.files(series)) {
      (number < count_of(record, series) ? earlier : later).push_back(path);
    }
  }
  const std::optional<MisoFolder> miso = MisoFolder::find_own(folder.root());
  const std::vector<fs::path> later_outputs =
      miso ? miso->files_from(count_of(record, snapshot_series)) : std::vector<fs::path>();
  later.insert(later.end(), later_outputs.begin(), later_outputs.end());

  HistoryFile history(folder.history(), source.empty() ? -1 : record.step);
  fs::path attic;
  if (!later.empty() || history.has_later_rows()) {
    attic = folder.new_attic();
    for (const fs::path& file : later) move(file, attic);
    if (history.has_later_rows()) fs::copy(folder.history(), attic);
  }
  history.drop_later_rows();
  if (!later_outputs.empty()) miso->count_outputs();
  for (const auto& [series, files] : kept) write_xdmf(folder.index(series), files);
  return {history, attic};
}

}  // namespace kmiso::detail
