#include "table.hpp"

Table make_table(double cooling_time, double highest) {
  constexpr int count = 65;
  const double step = highest / (count - 1);
  const Kokkos::View<double*, kmiso::MemorySpace> rates("cooling rates", count);
  const auto on_host = Kokkos::create_mirror_view(rates);
  for (int n = 0; n < count; ++n) on_host(n) = n * step / cooling_time;
  Kokkos::deep_copy(rates, on_host);
  return {rates, step};
}
