#pragma once

#include <string>
#include <variant>
#include <vector>

namespace kmiso::program {

/// Null where it does not apply.
using Fact = std::variant<std::nullptr_t, std::string, double, bool>;
using Facts = std::vector<std::pair<std::string, Fact>>;

/// As a JSON object, or as indented lines without the nulls.
std::string render(const Facts& facts, bool as_json);

struct Report {
  Facts build;
  std::vector<std::string> ranks;  ///< Each rank's facts, rendered.
  std::vector<std::string> cautions;
  std::vector<std::string> faults;

  std::string render(bool as_json) const;
};

}  // namespace kmiso::program
