#pragma once

#include "kmiso/core/field.hpp"
#include "kmiso/core/site.hpp"

namespace kmiso {

/// A hash of a field's interior on all ranks, which is the same on any layout and backend. Its low
/// half is that of the values rounded to float, so a float run can test what it read from doubles.
template <class Real>
std::uint64_t checksum(const Site& site, const Field<Real>& field);

template <class Real>
bool has_checksum(const Site& site, const Field<Real>& field, std::uint64_t expected) {
  const std::uint64_t differences = checksum(site, field) ^ expected;
  return (std::is_same_v<Real, float> ? differences << 32U : differences) == 0;
}

}  // namespace kmiso
