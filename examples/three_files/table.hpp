#pragma once

#include <kmiso/kmiso.hpp>

/// A handle on the cooling rate at equal steps of the specific energy. It is passed, never global.
struct Table {
  Kokkos::View<const double*, kmiso::MemorySpace> rates;
  double step;

  /// Kernels in other files call this, so it is defined here.
  KOKKOS_FUNCTION double operator()(double energy) const {
    const double place = energy / step;
    const int last = static_cast<int>(rates.size()) - 2;
    const int below = place < last ? static_cast<int>(place) : last;
    return rates(below) + (place - below) * (rates(below + 1) - rates(below));
  }
};

/// The rate e/τ, for energies up to `highest`.
Table make_table(double cooling_time, double highest);
