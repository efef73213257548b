#include "kmiso/core/plug_in.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace kmiso::detail {

bool copy_shows_vector(std::span<const std::byte> first, std::span<const std::byte> second) {
  // A vector is three pointers: to its start, its end and the end of its room. In a copy the last
  // two are equal.
  using Pointers = std::array<std::uintptr_t, 3>;
  for (std::size_t at = 0; at + sizeof(Pointers) <= first.size(); at += sizeof(std::uintptr_t)) {
    Pointers one{};
    Pointers other{};
    std::memcpy(one.data(), &first[at], sizeof one);
    std::memcpy(other.data(), &second[at], sizeof other);
    if (one[0] != other[0] && one[0] < one[1] && one[1] == one[2] && other[1] == other[2] &&
        one[1] - one[0] == other[1] - other[0]) {
      return true;
    }
  }
  return false;
}

}  // namespace kmiso::detail
