#include "kmiso/core/config/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace kmiso {
namespace {

constexpr std::size_t most_faults_listed = 10;

std::string last_part(const std::string& name) { return name.substr(name.rfind('.') + 1); }

/// A key of the same name in another section is likelier than any misspelling.
std::string nearest_key(const std::string& name, const Schema& schema) {
  std::vector<std::string> all;
  std::vector<std::string> namesakes;
  for (const Key& key : schema) {
    all.push_back(key.name());
    if (last_part(key.name()) == last_part(name)) namesakes.push_back(key.name());
  }
  return nearest(name, namesakes.empty() ? all : namesakes);
}

const Key* find_key(const std::string& name, const Schema& schema) {
  const auto key = std::ranges::find_if(schema, [&](const Key& candidate) {
    return candidate.name() == name || std::ranges::count(candidate.older_names(), name) > 0;
  });
  return key == schema.end() ? nullptr : &*key;
}

/// Throws unless the entry is an empty section.
void refuse_unknown(const Input::Entry& entry, const Schema& schema) {
  const auto member = std::ranges::find_if(
      schema, [&](const Key& key) { return key.name().starts_with(entry.name + "."); });
  if (member == schema.end()) {
    throw InputError(fmt::format("{}: unknown key {}; the nearest valid one is {}", entry.origin,
                                 entry.name, nearest_key(entry.name, schema)));
  }
  if (!entry.items.empty()) {
    throw InputError(fmt::format("{}: {} is a section, not a value; it has keys such as {}",
                                 entry.origin, entry.name, member->name()));
  }
}

}  // namespace

Config::Config(const Input& input, Schema schema)
    : file_(input.file()), schema_(std::move(schema)) {
  std::vector<std::string> faults;
  for (const Input::Entry& entry : input.entries()) {
    try {
      take(entry);
    } catch (const InputError& fault) {
      faults.emplace_back(fault.what());
    }
    if (faults.size() == most_faults_listed) break;
  }
  // A faulty entry may be the very key that would count as missing.
  const bool entries_valid = faults.empty();
  for (const Key& key : schema_) {
    if (!key.default_items().empty()) suggest(key.name(), key.default_items());
    if (entries_valid && key.is_required() && !has(key.name())) {
      faults.emplace_back(
          error(key.name(), "is missing; it must be " + key.describe_values()).what());
    }
  }
  if (!faults.empty()) throw InputError(fmt::format("{}", fmt::join(faults, "\n")));
}

void Config::take(const Input::Entry& entry) {
  const Key* const key = find_key(entry.name, schema_);
  if (key == nullptr) return refuse_unknown(entry, schema_);
  const std::optional<Key::Words> items = key->normalise(entry.items, entry.is_list);
  if (!items) {
    throw InputError(fmt::format("{}: {} {}", entry.origin, entry.name,
                                 key->complaint(entry.items, entry.is_list)));
  }
  const bool older = key->name() != entry.name;
  if (const auto earlier = settings_.find(key->name()); earlier != settings_.end()) {
    // Older files spell one key in two sections, which is harmless if they agree.
    const bool harmless = older && earlier->second.items == *items;
    if (earlier->second.is_override == entry.is_override && !harmless) {
      throw InputError(fmt::format("{}: {} is repeated; it is also set at {}", entry.origin,
                                   key->name(), earlier->second.origin));
    }
  }
  if (older) {
    notes_.push_back(fmt::format("{}: {} is now called {}", entry.origin, entry.name, key->name()));
  }
  settings_[key->name()] = {*items, entry.origin, entry.is_override};
}

const Key& Config::declared(const std::string& name) const {
  const Key* const key = find_key(name, schema_);
  if (key == nullptr) throw std::logic_error("the key " + name + " is used but not declared");
  return *key;
}

bool Config::has(const std::string& name) const {
  return settings_.contains(declared(name).name());
}

bool Config::given(const std::string& name) const {
  return has(name) && !settings_.at(name).origin.empty();
}

const Key::Words& Config::items(const std::string& name) const {
  if (!has(name)) throw error(name, "is missing; it must be " + declared(name).describe_values());
  return settings_.at(name).items;
}

std::filesystem::path Config::path(const std::string& name) const {
  return file_.parent_path() / get<std::string>(name);
}

void Config::suggest(const std::string& name, const Key::Words& items) {
  if (!has(name)) force(name, items);
}

void Config::force(const std::string& name, const Key::Words& items) {
  settings_[name] = {declared(name).normalise(items, items.size() > 1).value(), ""};
}

void Config::note_if_given(const std::string& name, const std::string& remark) {
  if (given(name)) notes_.emplace_back(error(name, remark).what());
}

InputError Config::error(const std::string& name, const std::string& complaint) const {
  const std::string origin = given(name) ? settings_.at(name).origin : file_.string();
  return InputError{fmt::format("{}: {} {}", origin, name, complaint)};
}

std::string Config::to_yaml() const {
  YAML::Node root(YAML::NodeType::Map);
  for (const Key& key : schema_) {
    if (!has(key.name())) continue;
    YAML::Node node = root;
    std::istringstream parts(key.name());
    for (std::string part; std::getline(parts, part, '.');) node.reset(node[part]);
    node = YAML::Load(key.spell(items(key.name())));
  }
  return YAML::Dump(root) + "\n";
}

std::vector<Config::Change> Config::changes_since(const Input& earlier) const {
  std::map<std::string, Change> keys;
  for (const Input::Entry& entry : earlier.entries()) {
    const Key* const key = find_key(entry.name, schema_);
    const auto valid = key != nullptr ? key->normalise(entry.items, entry.is_list) : std::nullopt;
    keys[key != nullptr ? key->name() : entry.name].before =
        valid ? key->spell(*valid) : fmt::format("{}", fmt::join(entry.items, ", "));
  }
  for (const auto& [name, setting] : settings_)
    keys[name].now = declared(name).spell(setting.items);
  std::vector<Change> changes;
  for (const auto& [name, key] : keys) {
    if (key.before != key.now) changes.push_back({name, key.before, key.now});
  }
  return changes;
}

}  // namespace kmiso
