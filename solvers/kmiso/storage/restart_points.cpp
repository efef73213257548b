#include "kmiso/storage/restart_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "kmiso/storage/keys.hpp"
#include "kmiso/storage/run_folder.hpp"

namespace kmiso::detail {
namespace {

namespace fs = std::filesystem;

/// Past this many damaged files in a row, something else is wrong.
constexpr std::size_t most_tried = 100;

std::optional<std::int64_t> step_of(const fs::path& snapshot) {
  try {
    return static_cast<std::int64_t>(Hdf5File(snapshot, Hdf5File::Mode::read).read_number("step"));
  } catch (const RunError&) {
    return std::nullopt;
  }
}

/// At one step, the checkpoint comes before the snapshot, and both before MISO's format.
std::vector<RestartPoint> points_in(const fs::path& root) {
  const RunFolder folder(root);
  NumberedFiles checkpoints = folder.checkpoints();
  NumberedFiles snapshots = folder.files(snapshot_series);
  std::vector<RestartPoint> points;
  while (points.size() < most_tried && !(checkpoints.empty() && snapshots.empty())) {
    const bool snapshot_is_later =
        checkpoints.empty() ||
        (!snapshots.empty() &&
         step_of(snapshots.rbegin()->second).value_or(INT64_MAX) > checkpoints.rbegin()->first);
    NumberedFiles& kind = snapshot_is_later ? snapshots : checkpoints;
    points.push_back({kind.extract(kind.rbegin()->first).mapped(), std::nullopt});
  }
  std::optional<MisoFolder> own = MisoFolder::find_own(root);
  if (own && own->root() == root) own.reset();
  for (const std::optional<MisoFolder>& miso : {own, MisoFolder::find(root)}) {
    std::vector<std::int64_t> outputs = miso ? miso->outputs() : std::vector<std::int64_t>();
    for (std::size_t n = 0; n < most_tried && !outputs.empty(); ++n, outputs.pop_back()) {
      points.push_back({miso->root(), outputs.back()});
    }
  }
  return points;
}

std::vector<RestartPoint> points_to_start_from(const Config& config) {
  const fs::path source = config.path("io.start_from");
  if (!fs::exists(source)) throw config.error("io.start_from", "names no file or folder");
  if (!fs::is_directory(source)) return {{source, std::nullopt}};
  std::vector<RestartPoint> points = points_in(source);
  if (points.empty()) throw config.error("io.start_from", "names a folder that holds no run");
  return points;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code missing;
  return fs::equivalent(one, other, missing);
}

void check_fresh_start(const Config& config, const fs::path& input_file) {
  const fs::path root = config.path("io.save_dir");
  const std::vector<fs::path> earlier = own_files(root);
  if (!config.get<bool>("io.continue") && !config.get<bool>("io.overwrite") &&
      (!earlier.empty() || MisoFolder::find(root))) {
    throw InputError(fmt::format(
        "{} holds an earlier run. Set io.continue=true to resume it or io.overwrite=true to "
        "replace it, or choose another io.save_dir",
        root.string()));
  }
  for (const fs::path& file : earlier) {
    if (!is_same_file(file, input_file)) continue;
    throw InputError(
        fmt::format("this run would overwrite its own input, {}. Choose another io.save_dir",
                    input_file.string()));
  }
}

std::vector<RestartPoint> choose_points(const Config& config, const fs::path& input_file) {
  const fs::path root = config.path("io.save_dir");
  if (config.get<bool>("io.enabled")) {
    RunFolder(root).check_access();
    if (config.has("io.start_from")) {
      const fs::path source = config.path("io.start_from");
      if (is_same_file(fs::is_directory(source) ? source : source.parent_path() / ".", root)) {
        throw config.error("io.start_from", "lies in io.save_dir; a new branch needs a new folder");
      }
    }
    if (config.get<std::string>("io.format") == "miso" && !MisoFolder::find_own(root)) {
      const std::vector<fs::path> foreign = MisoFolder::plan(config).all_files();
      if (!foreign.empty()) {
        throw InputError(fmt::format("this run would overwrite {}, which kmiso did not write",
                                     foreign[0].string()));
      }
    }
    if (config.get<bool>("io.continue")) {
      if (std::vector<RestartPoint> points = points_in(root); !points.empty()) return points;
    }
    check_fresh_start(config, input_file);
  }
  return config.has("io.start_from") ? points_to_start_from(config) : std::vector<RestartPoint>();
}

}  // namespace

std::string RestartPoint::describe() const {
  const std::string place = path.lexically_normal().string();
  return miso_output ? fmt::format("MISO output {} in {}", *miso_output, place) : place;
}

MisoFolder RestartPoint::miso_folder(const Communicator& ranks) const {
  return {path, ranks.from_root([&] { return MisoFolder::find(path).value().config(); })};
}

RunRecord RestartPoint::record(const Communicator& ranks) const {
  const std::string yaml = ranks.from_root([&] {
    if (miso_output) return MisoFolder::find(path).value().record(*miso_output).to_yaml();
    return RunRecord::read(Hdf5File(path, Hdf5File::Mode::read)).to_yaml();
  });
  return RunRecord::parse(yaml, path.string());
}

std::vector<RestartPoint> find_restart_points(const Config& config, const fs::path& input_file,
                                              const Communicator& ranks) {
  std::istringstream message(ranks.from_root([&] {
    std::string text;
    try {
      for (const RestartPoint& point : choose_points(config, input_file)) {
        text += fmt::format("{}{}{}{}", point.miso_output.value_or(-1), '\0', point.path.string(),
                            '\0');
      }
    } catch (const std::runtime_error& unreadable) {
      throw InputError(unreadable.what());
    }
    return text;
  }));
  std::vector<RestartPoint> points;
  for (std::string number, path;
       std::getline(message, number, '\0') && std::getline(message, path, '\0');) {
    points.push_back(
        {path, number == "-1" ? std::nullopt : std::optional<std::int64_t>(std::stoll(number))});
  }
  return points;
}

std::vector<fs::path> own_files(const fs::path& save_dir) {
  std::vector<fs::path> files = RunFolder(save_dir).all_files();
  if (const std::optional<MisoFolder> miso = MisoFolder::find_own(save_dir)) {
    const std::vector<fs::path> more = miso->all_files();
    files.insert(files.end(), more.begin(), more.end());
  }
  return files;
}

}  // namespace kmiso::detail
