#include "kmiso/simulation/run_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace kmiso::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* history_name = "history.csv";

bool is_run_file(const fs::path& file) {
  const std::string number = file.stem().extension().string();
  const bool is_snapshot = file.extension() == ".h5" && file.stem().stem() == "snapshot" &&
                           number.size() > 1 &&
                           number.find_first_not_of("0123456789", 1) == std::string::npos;
  return is_snapshot || file.filename() == history_name;
}

}  // namespace

RunFolder::RunFolder(const Config& config)
    : folder_(config.path("io.save_dir")),
      digits_(config.get<int>("io.n_output_digits")),
      overwrite_(config.get<bool>("io.overwrite")) {}

std::vector<fs::path> RunFolder::earlier_files() const {
  std::vector<fs::path> files;
  if (!fs::exists(folder_)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (is_run_file(entry.path())) files.push_back(entry.path());
  }
  return files;
}

void RunFolder::check(const fs::path& input_file) const {
  fs::path existing = fs::absolute(folder_);
  std::error_code unreachable;
  while (!fs::exists(existing, unreachable)) existing = existing.parent_path();
  if (access((existing / ".").c_str(), R_OK | W_OK | X_OK) != 0) {
    throw InputError(fmt::format("io.save_dir: cannot write to {}: {}", existing.string(),
                                 std::strerror(errno)));
  }
  for (const fs::path& file : earlier_files()) {
    if (!overwrite_) {
      throw InputError(fmt::format(
          "{} holds an earlier run, which cannot be resumed. Choose another io.save_dir, or set "
          "io.overwrite=true to replace it",
          folder_.string()));
    }
    if (!input_file.empty() && fs::equivalent(file, input_file, unreachable)) {
      throw InputError(
          fmt::format("this run would overwrite its own input, {}. Choose another io.save_dir",
                      input_file.string()));
    }
  }
}

void RunFolder::prepare() const {
  std::error_code failure;
  fs::create_directories(folder_, failure);
  if (failure) {
    throw InputError(
        fmt::format("io.save_dir: cannot make {}: {}", folder_.string(), failure.message()));
  }
  check({});
  for (const fs::path& file : earlier_files()) fs::remove(file);
}

fs::path RunFolder::unfinished_snapshot() const { return folder_ / "snapshot.unfinished"; }

void RunFolder::publish_snapshot(std::int64_t number) const {
  fs::rename(unfinished_snapshot(), folder_ / fmt::format("snapshot.{:0{}}.h5", number, digits_));
}

void RunFolder::append_history(const Row& row, bool with_header) const {
  std::string header;
  std::string values;
  for (const auto& [name, value] : row) {
    const char* const comma = header.empty() ? "" : ",";
    header += fmt::format("{}{}", comma, name);
    values += fmt::format("{}{:.17g}", comma, value);
  }
  const fs::path path = folder_ / history_name;
  std::ofstream file(path, std::ios::app);
  if (with_header) file << header << '\n';
  file << values << '\n';
  file.close();
  if (!file)
    throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

}  // namespace kmiso::detail
