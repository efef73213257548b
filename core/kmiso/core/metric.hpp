#pragma once

#include <tuple>

#include "kmiso/core/grid.hpp"
#include "kmiso/core/kokkos.hpp"

namespace kmiso::detail {

/// One of the tables of a Metric, which both the host and kernels can read.
template <class Real>
struct AxisTable {
  const Real* on_host = nullptr;
  const Real* in_kernels = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return in_kernels != nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION Real operator[](int index) const {
    KOKKOS_IF_ON_DEVICE((return in_kernels[index];))
    KOKKOS_IF_ON_HOST((return on_host[index];))
  }
};

/// The cells of a stretched axis, as tables by the index in a block.
class Metric {
 public:
  enum Row {
    centre,
    fineness,   ///< The mean width over the cell's own.
    closeness,  ///< The mean width over that of the cell and the next.
  };

  /// A stencil reads a whole pack and its reach beyond either end.
  static constexpr int margin = 32;

  Metric(const GridAxis& axis, int first_cell, int cells);

  template <class Real>
  AxisTable<Real> table(Row row) const {
    const auto& [on_host, in_kernels] = std::get<Copies<Real>>(copies_);
    const std::size_t first = row * (on_host.size() / rows) + margin;
    return {on_host.data() + first, in_kernels.data() + first};
  }

 private:
  static constexpr int rows = 3;

  template <class Real>
  using Copies = std::pair<std::vector<Real>, Kokkos::View<Real*, MemorySpace>>;

  std::tuple<Copies<float>, Copies<double>> copies_;
};

}  // namespace kmiso::detail
