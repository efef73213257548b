#include "kmiso/program/doctor/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <cmath>

namespace kmiso::program {
namespace {

std::string quoted(const std::string& text) {
  YAML::Emitter json;
  json << YAML::EscapeAsJson << YAML::DoubleQuoted << text;
  return json.c_str();
}

std::string quoted(std::vector<std::string> texts) {
  for (std::string& text : texts) text = quoted(text);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace

std::string render(const Facts& facts, bool as_json) {
  std::vector<std::string> items;
  for (const auto& [name, value] : facts) {
    std::string text = "null";
    if (const auto* words = std::get_if<std::string>(&value))
      text = as_json ? quoted(*words) : *words;
    if (const auto* truth = std::get_if<bool>(&value)) text = fmt::format("{}", *truth);
    if (const auto* number = std::get_if<double>(&value);
        number != nullptr && std::isfinite(*number)) {
      text = fmt::format("{}", std::round(100 * *number) / 100);
    }
    if (as_json) items.push_back(fmt::format("\"{}\": {}", name, text));
    if (!as_json && text != "null") items.push_back(fmt::format("  {:<30}{}\n", name, text));
  }
  return as_json ? fmt::format("{{{}}}", fmt::join(items, ", "))
                 : fmt::format("{}", fmt::join(items, ""));
}

std::string Report::render(bool as_json) const {
  const char* const verdict = faults.empty() ? "healthy" : "faulty";
  if (as_json) {
    return fmt::format(
        "{{\"build\": {},\n \"ranks\": [{}],\n \"cautions\": {},\n \"faults\": {},\n \"verdict\": "
        "\"{}\"}}\n",
        program::render(build, true), fmt::join(ranks, ",\n  "), quoted(cautions), quoted(faults),
        verdict);
  }
  std::string text = "build\n" + program::render(build, false);
  for (const std::string& rank : ranks) text += "process\n" + rank;
  for (const std::string& caution : cautions) text += "caution: " + caution + "\n";
  for (const std::string& fault : faults) text += "fault: " + fault + "\n";
  return fmt::format("{}verdict: {}\n", text, verdict);
}

}  // namespace kmiso::program
