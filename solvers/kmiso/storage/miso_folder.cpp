#include "kmiso/storage/miso_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <sstream>

#include "kmiso/storage/keys.hpp"
#include "kmiso/storage/run_folder.hpp"

namespace kmiso::detail {
namespace {

namespace fs = std::filesystem;

/// MISO drops comments, so this line tells kmiso's files from MISO's own.
const std::string signature = "# Written by kmiso, in MISO's format.\n";
const std::string native_order = std::endian::native == std::endian::little ? "little" : "big";
constexpr const char* config_name = "config.yaml";
constexpr const char* owner_name = "kmiso_run.txt";
constexpr std::array folder_kinds = {"time", "mpi", "mhd"};

/// The words that commas or white space separate, as numbers.
std::vector<double> numbers_in(std::string text, const fs::path& file) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  std::vector<double> numbers;
  for (std::string word; words >> word;) {
    const std::optional<double> number = parse_number(word);
    if (!number || *number < 0) throw RunError(fmt::format("{} holds '{}'", file.string(), word));
    numbers.push_back(*number);
  }
  return numbers;
}

fs::path own_root(const fs::path& save_dir) {
  const fs::path config = save_dir / config_name;
  const bool is_taken = fs::exists(config) && !read_text(config).starts_with(signature);
  return is_taken ? save_dir / MisoFolder::inner_name : save_dir;
}

template <class Real>
std::string grid_bytes(const Grid& grid, const MisoBlock& block) {
  std::string bytes;
  const auto append = [&](auto value) {
    const auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
    bytes.append(raw.begin(), raw.end());
  };
  append(std::uint32_t{sizeof(Real)});
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = -block.ghosts[axis]; n < block.cells[axis] + block.ghosts[axis]; ++n) {
      append(
          static_cast<Real>(grid[axis].lower + (n + 0.5) * grid[axis].length() / grid[axis].cells));
    }
  }
  return bytes;
}

}  // namespace

MisoFolder::MisoFolder(fs::path root, std::string config)
    : root_(std::move(root)),
      config_(std::move(config)),
      keys_(Input::parse(config_, root_ / config_name)) {}

std::optional<MisoFolder> MisoFolder::find(const fs::path& root) {
  if (!fs::exists(root / config_name)) return std::nullopt;
  const std::string config = read_text(root / config_name);
  if (!config.starts_with(signature) && !fs::exists(root / "grid.bin")) return std::nullopt;
  return MisoFolder(root, config);
}

std::optional<MisoFolder> MisoFolder::find_own(const fs::path& save_dir) {
  std::optional<MisoFolder> found = find(own_root(save_dir));
  return found && found->is_own() ? found : std::nullopt;
}

MisoFolder MisoFolder::plan(const Config& config, bool keeps_earlier_names) {
  const fs::path save_dir = config.path("io.save_dir");
  const fs::path root = own_root(save_dir);
  const std::optional<MisoFolder> earlier = keeps_earlier_names ? find_own(save_dir) : std::nullopt;
  Config saved = config;
  for (const std::string kind : folder_kinds) {
    const std::string key = "io." + kind + "_save_dir";
    // One configuration describes all outputs, and MISO's own folders are left alone.
    if (root != save_dir) saved.force(key, {kind + "/"});
    if (earlier) saved.force(key, {earlier->setting({key}).value_or(kind + "/")});
  }
  if (earlier) saved.force("io.n_output_digits", {std::to_string(earlier->digits())});
  for (const char axis : axis_names) saved.force(fmt::format("mpi.{}_procs", axis), {"1"});
  saved.force("grid.margin", {"2"});
  saved.force("data_type.Endian", {native_order});
  return {root, signature + saved.to_yaml()};
}

bool MisoFolder::is_own() const { return config_.starts_with(signature); }

bool MisoFolder::has_foreign_byte_order() const {
  return setting({"data_type.Endian"}).value_or(native_order) != native_order;
}

std::optional<std::string> MisoFolder::setting(std::initializer_list<std::string> names) const {
  for (const std::string& name : names) {
    const Input::Entry* const entry = keys_.find(name);
    if (entry != nullptr && !entry->items.empty()) return entry->items[0];
  }
  return std::nullopt;
}

int MisoFolder::whole_number(const std::string& name, int least) const {
  const double value = parse_number(setting({name}).value_or("")).value_or(-1);
  if (value >= least && value < INT_MAX / 4) return static_cast<int>(value);
  throw RunError(fmt::format("{} has no valid {}", keys_.file().string(), name));
}

fs::path MisoFolder::folder(const std::string& kind) const {
  const std::string key = "." + kind + "_save_dir";
  return root_ / setting({"io" + key, kind + key}).value_or(kind);
}

int MisoFolder::digits() const {
  for (const char* const name : {"io.n_output_digits", "time.n_output_digits"}) {
    if (setting({name})) return std::min(whole_number(name, 1), 32);
  }
  return 8;
}

fs::path MisoFolder::clock_file(std::int64_t number) const {
  return folder("time") / fmt::format("time.{:0{}}.txt", number, digits());
}

fs::path MisoFolder::field_file(std::int64_t number, int rank) const {
  return folder("mhd") / fmt::format("mhd.{0:0{2}}.{1:0{2}}.bin", number, rank, digits());
}

std::vector<std::int64_t> MisoFolder::outputs() const {
  // A fresh start of MISO leaves the later files of the run before it.
  const fs::path counter = folder("time") / "n_output.txt";
  const std::vector<double> last =
      numbers_in(fs::exists(counter) ? read_text(counter) : "", counter);
  std::vector<std::int64_t> numbers;
  for (const auto& [number, path] : numbered_files(folder("time"), "time", ".txt")) {
    if (last.empty() || static_cast<double>(number) <= last[0]) numbers.push_back(number);
  }
  return numbers;
}

RunRecord MisoFolder::record(std::int64_t number) const {
  const std::string text = read_text(clock_file(number));
  const std::vector<double> clock = numbers_in(text, clock_file(number));
  if (clock.size() != 3 || !text.ends_with('\n')) {
    throw RunError(clock_file(number).string() + " does not have its three lines");
  }
  RunRecord record;
  record.time = clock[0];
  record.step = static_cast<std::int64_t>(clock[2]);
  record.series[snapshot_series] = {number + 1, record.step, 0};
  record.config = config_;
  if (!is_own() && !setting({"mhd.scheme"})) record.config += "\nmhd.scheme: miso\n";
  return record;
}

MisoBlock MisoFolder::whole_block() const {
  MisoBlock block{};
  for (int axis = 0; axis < 3; ++axis) {
    block.cells[axis] = whole_number(fmt::format("grid.{}_size", "ijk"[axis]), 1);
    block.ghosts[axis] = block.cells[axis] > 1 ? whole_number("grid.margin", 0) : 0;
  }
  return block;
}

std::vector<MisoBlock> MisoFolder::blocks() const {
  const fs::path map = folder("mpi") / "coords.csv";
  const std::string text = read_text(map);
  const std::vector<double> rows = numbers_in(text.substr(text.find('\n') + 1), map);
  const MisoBlock whole = whole_block();
  std::map<std::array<int, 3>, MisoBlock> by_place;
  double covered = 0;
  for (std::size_t row = 0; row + 4 <= rows.size(); row += 4) {
    MisoBlock block = whole;
    block.rank = static_cast<int>(std::min<double>(rows[row], INT_MAX));
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int ranks = whole_number(fmt::format("mpi.{}_procs", axis_names[axis]), 1);
      const double place = rows[row + 1 + axis];
      block.cells[axis] /= ranks;
      block.offset[axis] = place < ranks ? static_cast<int>(place) * block.cells[axis] : 0;
      cells *= place < ranks ? block.cells[axis] : 0;
    }
    if (by_place.emplace(block.offset, block).second) covered += cells;
  }
  if (covered != 1.0 * whole.cells[0] * whole.cells[1] * whole.cells[2]) {
    throw RunError(fmt::format("the blocks of {} do not cover the grid", map.string()));
  }
  std::vector<MisoBlock> blocks;
  blocks.reserve(by_place.size());
  for (const auto& [place, block] : by_place) blocks.push_back(block);
  return blocks;
}

bool MisoFolder::is_outside(const std::string& kind) const {
  const fs::path way = fs::weakly_canonical(fs::absolute(folder(kind)))
                           .lexically_relative(fs::weakly_canonical(fs::absolute(root_)));
  return *way.begin() == "..";
}

bool MisoFolder::owns(const std::string& kind) const {
  const std::optional<MisoFolder> saved = find(root_);
  if (!saved || !saved->is_own()) return false;
  const fs::path owner = folder(kind) / owner_name;
  return !is_outside(kind) ||
         (fs::exists(owner) && read_text(owner) == fs::canonical(root_).string());
}

std::vector<fs::path> MisoFolder::files_of(const std::string& kind, std::int64_t first) const {
  std::vector<fs::path> files;
  const std::string suffix = kind == "time" ? ".txt" : fmt::format(".{:0{}}.bin", 0, digits());
  for (const auto& [number, path] : numbered_files(folder(kind), kind, suffix)) {
    if (number >= first) files.push_back(path);
  }
  const fs::path summary = folder(kind) / (kind == "time" ? "n_output.txt" : "coords.csv");
  if (first == 0 && kind != "mhd" && fs::exists(summary)) files.push_back(summary);
  return files;
}

std::vector<fs::path> MisoFolder::files_from(std::int64_t number) const {
  std::vector<fs::path> files;
  for (const char* const kind : folder_kinds) {
    if (owns(kind)) std::ranges::copy(files_of(kind, number), std::back_inserter(files));
  }
  return files;
}

std::vector<fs::path> MisoFolder::all_files() const {
  std::vector<fs::path> files = files_from(0);
  for (const fs::path& file : {root_ / "grid.bin", root_ / config_name}) {
    if (fs::exists(file)) files.push_back(file);
  }
  return files;
}

std::optional<fs::path> MisoFolder::foreign_file() const {
  for (const char* const kind : folder_kinds) {
    if (!owns(kind) && !files_of(kind, 0).empty()) return files_of(kind, 0).front();
  }
  return std::nullopt;
}

void MisoFolder::describe(const Grid& grid, int value_bytes) const {
  make_folder(root_);
  for (const char* const kind : folder_kinds) {
    make_folder(folder(kind));
    if (is_outside(kind)) publish_text(folder(kind) / owner_name, fs::canonical(root_).string());
  }
  publish_text(root_ / config_name, config_);
  publish_text(root_ / "grid.bin", value_bytes == sizeof(float)
                                       ? grid_bytes<float>(grid, whole_block())
                                       : grid_bytes<double>(grid, whole_block()));
  publish_text(folder("mpi") / "coords.csv", "rank,x,y,z\n0,0,0,0\n");
}

void MisoFolder::add_output(std::int64_t number, double time, std::int64_t step) const {
  publish_text(clock_file(number), fmt::format("{}\n{}\n{}\n", time, number, step));
  publish_text(folder("time") / "n_output.txt", fmt::format("{}\n", number));
}

void MisoFolder::count_outputs() const {
  const std::vector<std::int64_t> numbers = outputs();
  if (numbers.empty()) return;
  publish_text(folder("time") / "n_output.txt", fmt::format("{}\n", numbers.back()));
}

std::string latest_miso_clock(const fs::path& root) {
  const std::optional<MisoFolder> miso = MisoFolder::find(root);
  if (!miso || miso->is_own() || miso->outputs().empty()) return "";
  const std::int64_t number = miso->outputs().back();
  try {
    return fmt::format("output {} at time {}", number, miso->record(number).time);
  } catch (const RunError&) {
    return fmt::format("output {}", number);
  }
}

}  // namespace kmiso::detail
