#include "kmiso/core/config/yaml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "kmiso/core/error.hpp"

namespace kmiso::detail {
namespace {

constexpr int deepest_brackets = 32;
const std::string no_break_space = "\u00a0";

/// `depth` counts the brackets that are open at the start of the line.
std::string slip_in(const std::string& line, int depth) {
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string::npos) return "";
  if (depth <= 0 && line.find('\t') < first)
    return "a tab indents this line, but YAML needs spaces";
  const std::size_t after_key = line.find_first_not_of(' ', line.find(':') + 1);
  const std::size_t odd_space = line.find(no_break_space);
  if (odd_space != std::string::npos && (odd_space == first || odd_space == after_key)) {
    return "this line has a no-break space, as text from a web page can; type a plain one";
  }
  if (line.starts_with("```")) return "this is a Markdown fence, not YAML; remove it";
  return "";
}

}  // namespace

std::string checked_yaml(std::string text, const std::string& file) {
  // The parser decodes UTF-16 itself.
  if (text.find('\0') != std::string::npos) return text;
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  std::istringstream lines(text.starts_with("\ufeff") ? text.substr(3) : text);
  int number = 0;
  int depth = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line.erase(std::min(line.size(), line.find('#')));
    std::string slip = slip_in(line, depth);
    for (const char letter : line) {
      if (letter == ']' || letter == '}') depth = std::max(0, depth - 1);
      if (letter != '[' && letter != '{') continue;
      if (++depth > deepest_brackets)
        slip = fmt::format("more than {} nested brackets", deepest_brackets);
    }
    if (!slip.empty()) throw InputError(fmt::format("{}, line {}: {}", file, number, slip));
  }
  return text;
}

}  // namespace kmiso::detail
