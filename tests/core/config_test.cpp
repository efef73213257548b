#include "kmiso/core/config/config.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace kmiso {
namespace {

using testing::HasSubstr;

Schema schema() {
  return {Key::integer("grid.size", "").at_least(1).required(),
          Key::real("mhd.cfl_number", "").by_default("0.5").formerly("old.cfl"),
          Key::real("mhd.gravity", "").list(3, 3),
          Key::boolean("io.enabled", "").by_default("true"),
          Key::text("io.folder", ""),
          Key::choice("walls", {"open", "closed"}, "").list(1, 2)};
}

Config read(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  Input input = Input::parse(yaml, "cases/a.yaml");
  for (const std::string& assignment : overrides) input.set(assignment);
  return {input, schema()};
}

std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  try {
    read(yaml, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Config, FillsDefaultsAndTakesOverrides) {
  const Config config = read("grid:\n  size: 1e3\nmhd:\nio: {enabled: No}",
                             {"grid.size=12.0", "io.folder=a #b: c", "mhd.gravity=[0, -1, +2]"});
  EXPECT_EQ(config.get<int>("grid.size"), 12);
  EXPECT_EQ(config.get<double>("mhd.cfl_number"), 0.5);
  EXPECT_FALSE(config.given("mhd.cfl_number"));
  EXPECT_FALSE(config.get<bool>("io.enabled"));
  EXPECT_EQ(config.get<double>("mhd.gravity", 2), 2);
  EXPECT_EQ(config.path("io.folder"), "cases/a #b: c");
  EXPECT_EQ(read(config.to_yaml()).to_yaml(), config.to_yaml());
}

TEST(Config, TakesAnOlderNameWithANote) {
  const Config config = read("grid.size: 1\nold: {cfl: 0.1}");
  EXPECT_EQ(config.get<double>("mhd.cfl_number"), 0.1);
  EXPECT_THAT(config.notes(),
              testing::ElementsAre(HasSubstr("old.cfl is now called mhd.cfl_number")));
}

TEST(Config, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"mhd:\n  cfl_numbr: 1",
       "line 3: unknown key mhd.cfl_numbr; the nearest valid one is mhd.cfl_number"},
      {"io:\n  cfl_number: 1",
       "line 3: unknown key io.cfl_number; the nearest valid one is mhd.cfl_number"},
      {"io:\n  folder: a\n  folder: b", "line 4: io.folder is repeated; it is also on line 3"},
      {"io: {folder: a}\nio: {enabled: true}", "line 3: io is repeated"},
      {"grid: {size: 2}", "line 2: grid.size is repeated"},
      {"mhd.cfl_number: 1\nold.cfl: 2", "line 3: mhd.cfl_number is repeated"},
      {"mhd.cfl_number: 0,5", "line 2: mhd.cfl_number must be a finite number, not '0,5'"},
      {"mhd.cfl_number: nan", "must be a finite number"},
      {"mhd.cfl_number: 1e999", "must be a finite number"},
      {"mhd.cfl_number: +-1", "must be a finite number"},
      {"mhd.cfl_number:", "but has no value"},
      {"mhd.cfl_number: [1]", "not [1]"},
      {"mhd.gravity: [1, 2]", "must be a list of 3 items"},
      {"mhd: 3", "line 2: mhd is a section"},
      {"io.enabled: 2", "must be true or false"},
      {"walls: opne", "must be one of open, closed"},
      {"io: [", "not valid YAML"},
      {"---\nwalls: open", "a second YAML document"},
      {"a: &a {b: *a}", "more than 200 characters"},
      {std::string(300000, '#'), "larger than 256 KiB"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal("grid.size: 1\n" + text), HasSubstr(message));
  }
  EXPECT_THAT(refusal("walls: open"), HasSubstr("a.yaml: grid.size is missing"));
  EXPECT_THAT(refusal("grid.size: 0"), HasSubstr("must be a whole number >= 1, not '0'"));
  EXPECT_THAT(refusal("grid.size: 1.5"), HasSubstr("must be a whole number"));
  EXPECT_THAT(refusal(""), HasSubstr("holds no keys"));
  EXPECT_THAT(refusal("grid.size: 1", {"walls"}), HasSubstr("expected KEY=VALUE"));
  EXPECT_THAT(refusal("grid.size: 1", {"walls=open", "walls=closed"}), HasSubstr("is repeated"));
}

TEST(Config, RefusesAliasesThatExpandWithoutBound) {
  std::string yaml = "a0: &a0 {x: 1}\n";
  for (int level = 1; level < 40; ++level) {
    yaml += fmt::format("a{0}: &a{0} {{x: *a{1}, y: *a{1}}}\n", level, level - 1);
  }
  EXPECT_THAT(refusal(yaml), HasSubstr("more than 10000 keys and values"));
}

TEST(Config, NumbersSurviveItsOwnYaml) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnormal(value)) continue;
    const Config first = read(fmt::format("grid.size: 1\nmhd.cfl_number: {:.17g}", value));
    EXPECT_EQ(read(first.to_yaml()).get<double>("mhd.cfl_number"), value);
  }
}

}  // namespace
}  // namespace kmiso
