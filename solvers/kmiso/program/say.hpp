#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace kmiso::program {

/// Prints at once. A log that is closed or full must not end a run, so this reports no failure.
template <class... Values>
void say(fmt::format_string<Values...> pattern, Values&&... values) {
  std::fputs(fmt::format(pattern, std::forward<Values>(values)...).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace kmiso::program
