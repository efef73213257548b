#pragma once

#include <map>
#include <string>

namespace kmiso {

/// Times each kernel and region of this process while it lives, by waiting for the device around
/// each. It takes the place of any other Kokkos tool, so there can be only one.
class Profile {
 public:
  struct Phase {
    double calls = 0;
    double seconds = 0;  ///< Without the phases inside it.
    double bytes = 0;    ///< What it has declared that it must move.
  };

  Profile();
  ~Profile();
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  /// By label.
  const std::map<std::string, Phase>& phases() const { return phases_; }
  /// The phases as lines of text, with the longest first.
  std::string table() const;

 private:
  std::map<std::string, Phase> phases_;
};

}  // namespace kmiso
