#include "kmiso/storage/restart_points.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kmiso/storage/history_file.hpp"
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

void add_outputs(const std::optional<MisoFolder>& miso, std::vector<RestartPoint>& points) {
  std::vector<std::int64_t> outputs = miso ? miso->outputs() : std::vector<std::int64_t>();
  for (std::size_t n = 0; n < most_tried && !outputs.empty(); ++n, outputs.pop_back()) {
    points.push_back({miso->root(), outputs.back()});
  }
}

void refuse_if_miso_went_on(const fs::path& root, const fs::path& latest) {
  const std::string clock = latest_miso_clock(root);
  try {
    if (clock.empty() ||
        clock == RunRecord::read(Hdf5File(latest, Hdf5File::Mode::read)).miso_clock)
      return;
  } catch (const RunError&) {
    return;
  }
  throw InputError(fmt::format(
      "{0} holds two runs: MISO has written {1} since kmiso wrote {2}. Choose another io.save_dir, "
      "and set io.start_from to {2}, or to {3} for MISO's run",
      root.string(), clock, latest.string(), (root / "config.yaml").string()));
}

/// Counts the files up to a record's step that it does not know of: MISO's format lists no light
/// outputs, and a later `time.max_steps` can add files to the step of a checkpoint.
void catch_up(RunRecord& record, const RunFolder& folder) {
  for (const std::string& series : folder.series()) {
    SeriesRecord& known = record.series[series];
    for (const auto& [number, path] : folder.files(series)) {
      if (number < known.count) continue;
      const std::int64_t step = step_of(path).value_or(INT64_MAX);
      if (step > record.step) break;
      known = {number + 1, step, known.origin};
    }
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
  if (!points.empty()) refuse_if_miso_went_on(root, points[0].path);
  const std::optional<MisoFolder> own = MisoFolder::find_own(root);
  if (own && own->root() != root) add_outputs(own, points);
  add_outputs(MisoFolder::find(root), points);
  return points;
}

std::vector<RestartPoint> points_to_start_from(const Config& config) {
  const fs::path source = config.path("io.start_from");
  if (!fs::exists(source)) throw config.error("io.start_from", "names no file or folder");
  std::vector<RestartPoint> points;
  if (fs::is_directory(source)) {
    points = points_in(source);
  } else if (source.filename() == "config.yaml") {
    add_outputs(MisoFolder::find(source.parent_path()), points);
  } else {
    points = {{source, std::nullopt}};
  }
  if (points.empty()) throw config.error("io.start_from", "names a folder that holds no run");
  return points;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code missing;
  return fs::equivalent(one, other, missing);
}

void check_fresh_start(const Config& config, const fs::path& input_file) {
  const fs::path root = config.path("io.save_dir");
  const std::vector<fs::path> earlier = own_files(config);
  if (!config.get<bool>("io.continue") && !config.get<bool>("io.overwrite") &&
      (!earlier.empty() || MisoFolder::find(root))) {
    throw InputError(fmt::format(
        "{} holds an earlier run. Set io.continue=true to resume it or io.overwrite=true to "
        "replace it, or choose another io.save_dir",
        root.string()));
  }
  // A run that was killed before its first snapshot has nothing past step 0.
  if (!config.get<bool>("io.overwrite") && !config.has("io.start_from") &&
      HistoryFile(RunFolder(root).history(), 0).has_later_rows()) {
    throw InputError(fmt::format(
        "{} holds the history of an earlier run, but no snapshot or checkpoint to resume it from. "
        "Choose another io.save_dir, or set io.overwrite=true to replace that run",
        root.string()));
  }
  for (const fs::path& file : earlier) {
    if (!is_same_file(file, input_file)) continue;
    throw InputError(
        fmt::format("this run would overwrite its own input, {}. Choose another io.save_dir",
                    input_file.string()));
  }
}

void check_folder(const Config& config) {
  const RunFolder folder(config);
  folder.check_access();
  if (config.has("io.start_from")) {
    const fs::path source = fs::weakly_canonical(fs::absolute(config.path("io.start_from")));
    if (is_same_file(fs::is_directory(source) ? source : source.parent_path(), folder.root())) {
      throw config.error("io.start_from", "lies in io.save_dir; a new branch needs a new folder");
    }
  }
  if (config.get<std::string>("io.format") != "miso") return;
  if (const auto file = MisoFolder::plan(config, config.get<bool>("io.continue")).foreign_file()) {
    throw InputError(
        fmt::format("this run would overwrite {}, which is another run's", file->string()));
  }
}

RestartPoints choose_points(const Config& config, const fs::path& input_file) {
  if (config.get<bool>("io.enabled")) {
    check_folder(config);
    if (config.get<bool>("io.continue")) {
      RestartPoints own{points_in(config.path("io.save_dir"))};
      if (!own.latest_first.empty()) return own;
    }
    check_fresh_start(config, input_file);
  }
  return config.has("io.start_from") ? RestartPoints{points_to_start_from(config), true}
                                     : RestartPoints{};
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
    RunRecord record = miso_output ? MisoFolder::find(path).value().record(*miso_output)
                                   : RunRecord::read(Hdf5File(path, Hdf5File::Mode::read));
    const bool is_in_run_folder = !miso_output || path.filename() == MisoFolder::inner_name;
    catch_up(record, RunFolder(is_in_run_folder ? path.parent_path() / "." : path));
    return record.to_yaml();
  });
  return RunRecord::parse(yaml, path.string());
}

RestartPoints find_restart_points(const Config& config, const fs::path& input_file,
                                  const Communicator& ranks) {
  RestartPoints points;
  ranks.on_rank(0, [&] {
    try {
      points = choose_points(config, input_file);
    } catch (const std::runtime_error& unreadable) {
      throw InputError(unreadable.what());
    }
  });
  points.are_of_another_run = ranks.max(points.are_of_another_run ? 1 : 0) > 0;
  points.latest_first.resize(
      static_cast<std::size_t>(ranks.max(static_cast<double>(points.latest_first.size()))));
  for (RestartPoint& point : points.latest_first) {
    point.path = ranks.from_root([&] { return point.path.string(); });
    const double output = ranks.max(static_cast<double>(point.miso_output.value_or(-1)));
    if (output >= 0) point.miso_output = static_cast<std::int64_t>(output);
  }
  return points;
}

std::vector<fs::path> own_files(const Config& config) {
  std::vector<fs::path> files = RunFolder(config).all_files();
  if (const std::optional<MisoFolder> miso = MisoFolder::find_own(config.path("io.save_dir"))) {
    const std::vector<fs::path> more = miso->all_files();
    files.insert(files.end(), more.begin(), more.end());
  }
  return files;
}

}  // namespace kmiso::detail
