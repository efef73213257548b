#include "kmiso/core/config/yaml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "kmiso/core/error.hpp"

namespace kmiso::detail {
namespace {

constexpr int deepest_brackets = 32;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A line without its comment, and with quoted text blanked out.
std::string code_of(std::string line) {
  char quote = 0;
  for (std::size_t n = 0; n < line.size(); ++n) {
    const char before = n == 0 ? ' ' : line[n - 1];
    const bool starts_word = std::string_view(" \t[{,").find(before) != std::string_view::npos;
    if (quote != 0) {
      if (line[n] == quote) quote = 0;
      line[n] = '_';
    } else if (starts_word && (line[n] == '"' || line[n] == '\'')) {
      quote = line[n];
    } else if (line[n] == '#' && (before == ' ' || before == '\t')) {
      line.resize(n);
    }
  }
  return line;
}

/// Between braces or brackets a comma ends a value, so "[0, -9,81]" would pass as three numbers.
bool has_decimal_comma(const std::string& code) {
  for (std::size_t n = 1; n + 1 < code.size(); ++n) {
    if (code[n] != ',' || !is_digit(code[n - 1]) || !is_digit(code[n + 1])) continue;
    const std::size_t open = code.find_last_of("[]{}", n);
    if (open == std::string::npos) continue;
    const std::string list = code.substr(open, code.find(']', n) - open);
    const bool is_spaced = list.find(", ") != std::string::npos;
    if (code[open] == '[' ? is_spaced && list.find('.') == std::string::npos : code[open] == '{') {
      return true;
    }
    if (code[open] == '[') n = open + list.size();
  }
  return false;
}

std::string slip_in(const std::string& code) {
  const std::size_t first = code.find_first_not_of(" \t");
  if (first == std::string::npos) return "";
  if (code.find('\t') < first) return "a tab indents this line, but YAML needs spaces";
  for (const char* const place : {":\u00a0", " \u00a0", "\u00a0\u00a0"}) {
    if (code.starts_with("\u00a0") || code.find(place) != std::string::npos) {
      return "this line has a no-break space, as text from a web page can; type a plain one";
    }
  }
  if (code.starts_with("```")) return "this is a Markdown fence, not YAML; remove it";
  if (has_decimal_comma(code)) {
    return "a comma between digits looks like a decimal comma. Write a point, as in 0.5, or put a "
           "space after a comma that separates values";
  }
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
    const std::string code = code_of(line);
    std::string slip = slip_in(code);
    for (const char letter : code) {
      depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
      if (depth > deepest_brackets)
        slip = fmt::format("more than {} nested brackets", deepest_brackets);
    }
    if (!slip.empty()) throw InputError(fmt::format("{}, line {}: {}", file, number, slip));
  }
  return text;
}

}  // namespace kmiso::detail
