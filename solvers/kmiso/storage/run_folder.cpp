#include "kmiso/storage/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <set>

#include "kmiso/storage/keys.hpp"

namespace kmiso::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = ".lock";
constexpr const char* light_folder = "outputs";

std::vector<fs::path> entries_of(const fs::path& folder) {
  if (!fs::is_directory(folder)) return {};
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

}  // namespace

NumberedFiles numbered_files(const fs::path& folder, const std::string& stem,
                             const std::string& suffix) {
  NumberedFiles files;
  for (const fs::path& path : entries_of(folder)) {
    const std::string name = path.filename().string();
    if (!name.starts_with(stem + ".")) continue;
    std::int64_t number = -1;
    const char* const rest =
        std::from_chars(name.data() + stem.size() + 1, name.data() + name.size(), number).ptr;
    if (number >= 0 && rest == suffix) files[number] = path;
  }
  return files;
}

RunFolder::RunFolder(fs::path root) : root_(std::move(root)), configured_series_{snapshot_series} {}

RunFolder::RunFolder(const Config& config)
    : root_(config.path("io.save_dir")),
      digits_(config.get<int>("io.n_output_digits")),
      configured_series_(series_names(config)) {}

fs::path RunFolder::folder_of(const std::string& series) const {
  return series == snapshot_series ? root_ : root_ / light_folder;
}

fs::path RunFolder::file(const std::string& series, std::int64_t number) const {
  return folder_of(series) / fmt::format("{}.{:0{}}.h5", series, number, digits_);
}

fs::path RunFolder::index(const std::string& series) const {
  return folder_of(series) / (series + ".xdmf");
}

fs::path RunFolder::checkpoint(std::int64_t step) const {
  return root_ / fmt::format("checkpoint.{:010}.h5", step);
}

NumberedFiles RunFolder::files(const std::string& series) const {
  return numbered_files(folder_of(series), series, ".h5");
}

NumberedFiles RunFolder::checkpoints() const { return numbered_files(root_, "checkpoint", ".h5"); }

std::vector<std::string> RunFolder::series() const {
  std::set<std::string> names(configured_series_.begin(), configured_series_.end());
  for (const fs::path& path : entries_of(root_ / light_folder)) {
    // Each series has an index, which tells it from a user's own files.
    if (path.extension() == ".xdmf") names.insert(path.stem().string());
  }
  return {names.begin(), names.end()};
}

std::vector<fs::path> RunFolder::all_files() const {
  std::vector<fs::path> all;
  for (const auto& [step, path] : checkpoints()) all.push_back(path);
  for (const std::string& name : series()) {
    for (const auto& [number, path] : files(name)) all.push_back(path);
    if (fs::exists(index(name))) all.push_back(index(name));
  }
  if (fs::exists(history())) all.push_back(history());
  return all;
}

InputError RunFolder::in_use() const {
  return InputError{fmt::format(
      "another run is writing to {}. Wait for it, or choose another io.save_dir", root_.string())};
}

void RunFolder::check_access() const {
  fs::path existing = fs::absolute(root_);
  std::error_code unreachable;
  while (!fs::exists(existing, unreachable)) existing = existing.parent_path();
  if (access((existing / ".").c_str(), R_OK | W_OK | X_OK) != 0) {
    throw InputError(fmt::format("io.save_dir: cannot write to {}: {}", existing.string(),
                                 std::strerror(errno)));
  }
  const fs::path path = root_ / lock_name;
  if (fs::exists(path) && File(path, File::Mode::read).is_locked_elsewhere()) throw in_use();
}

void RunFolder::lock() {
  try {
    make_folder(root_);
    lock_ = std::make_unique<File>(root_ / lock_name, File::Mode::update);
  } catch (const RunError& error) {
    throw InputError(fmt::format("io.save_dir: {}", error.what()));
  }
  if (!lock_->try_lock()) throw in_use();
}

fs::path RunFolder::new_attic() const {
  const NumberedFiles earlier = numbered_files(root_, "superseded", "");
  fs::path attic =
      root_ / fmt::format("superseded.{}", earlier.empty() ? 1 : earlier.rbegin()->first + 1);
  make_folder(attic);
  return attic;
}

}  // namespace kmiso::detail
