#include "kmiso/core/checksum.hpp"

#include <cstring>

#include "kmiso/core/loops.hpp"

namespace kmiso {
namespace {

// Stored files hold these hashes, so they can never change.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t mix(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16U)) * 0x85ebca6bU;
  return bits ^ (bits >> 13U);
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t hash(double value, std::uint32_t key) {
  const auto rounded = static_cast<float>(value);
  std::uint32_t narrow = 0;
  std::uint64_t wide = 0;
  memcpy(&narrow, &rounded, sizeof narrow);
  memcpy(&wide, &value, sizeof wide);
  const std::uint32_t upper = mix(static_cast<std::uint32_t>(wide >> 32U) + key);
  return std::uint64_t{mix(upper + static_cast<std::uint32_t>(wide))} << 32U | mix(narrow + key);
}

}  // namespace

template <class Real>
std::uint64_t checksum(const Site& site, const Field<Real>& field) {
  const auto values = field.const_span();
  const Box whole = whole_box(site.block.grid());
  const auto [i0, j0, k0] = site.block.offset();
  const std::int64_t first = whole.position(i0, j0, k0);
  std::uint64_t total = 0;
  for (int c = 0; c < field.components(); ++c) {
    const std::int64_t start = c * whole.size() + first;
    declare_traffic(field.interior_bytes(1));
    total += reduce<Kokkos::Sum<std::uint64_t>>(
        "kmiso::io::checksum", site.space, field.layout().interior(),
        KOKKOS_LAMBDA(int i, int j, int k, std::uint64_t& sum) {
          const auto place = static_cast<std::uint32_t>(start + whole.position(i, j, k));
          sum += hash(values(c, i, j, k), place * 0x9e3779b9U);
        });
  }
  return site.ranks.wrapping_sum(total);
}

template std::uint64_t checksum(const Site&, const Field<float>&);
template std::uint64_t checksum(const Site&, const Field<double>&);

}  // namespace kmiso
