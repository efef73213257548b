#pragma once

#include <stdexcept>

namespace kmiso {

/// The input cannot be run. Nothing has been written.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run that had started cannot go on.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kmiso
