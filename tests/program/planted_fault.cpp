// Makes the mistake that its argument names, in a kernel between two good ones.
#include <iostream>

#include "kmiso/core/field.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/runtime.hpp"

namespace {

using namespace kmiso;

void make_mistake(const std::string& name) {
  const ExecutionSpace space;
  const Field<double> field("flux", space, Layout({8, 6, 1}, {2, 2, 0}, sizeof(double)), 2);
  const Box cells = field.layout().interior();
  const auto values = field.span();
  const auto inputs = field.const_span();
  double* const wild = field.origin(0) + (std::int64_t{1} << 42);
  const auto good = KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = 1; };
  const Box one = {{7, 5, 0}, {8, 6, 1}};

  for_each("before", space, cells, good);
  if (name == "pointer") {
    for_each(
        "culprit", space, cells, KOKKOS_LAMBDA(int i, int, int) { wild[i] = 1; });
  } else if (name == "reduction") {
    const double total = reduce<Kokkos::Sum<double>>(
        "culprit", space, cells, KOKKOS_LAMBDA(int i, int, int, double& sum) { sum += wild[i]; });
    std::cout << total;
  } else if (name == "index") {
    for_each(
        "culprit", space, one, KOKKOS_LAMBDA(int i, int j, int k) { values(1, i + 3, j, k) = 1; });
  } else if (name == "component") {
    for_each(
        "culprit", space, one, KOKKOS_LAMBDA(int i, int j, int k) { values(2, i, j, k) = 1; });
  } else if (name == "ghost") {
    for_each(
        "culprit", space, one,
        KOKKOS_LAMBDA(int i, int j, int k) { values(1, i, j, k) = inputs(0, i, j + 1, k); });
  }
  for_each("after", space, cells, good);
  fence("end", space);
}

}  // namespace

int main(int argc, char** argv) {
  return guarded_main([&] { make_mistake(argc > 1 ? argv[1] : ""); });
}
