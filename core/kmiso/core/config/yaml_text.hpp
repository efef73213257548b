#pragma once

#include <string>

namespace kmiso::detail {

/// A file as an editor saved it, with plain line ends. Throws an InputError that names the line for
/// the slips that a YAML parser misreads or explains badly.
std::string checked_yaml(std::string text, const std::string& file);

}  // namespace kmiso::detail
