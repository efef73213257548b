#include "cooling.hpp"

using namespace kmiso;

void Cooling::evaluate(const Task& task) const {
  // Locals, since naming a member in the kernel would capture the host's `this`.
  const Table table = table_;
  const auto state = task.state.const_span();
  const auto rates = task.rates.span();
  const bool first = task.first;
  for_each(
      "cooling", task.space, task.state.layout().interior(), KOKKOS_LAMBDA(int i, int j, int k) {
        const State cell = read_cell(state, i, j, k);
        rates(0, i, j, k) =
            (first ? 0 : rates(0, i, j, k)) - cell.density * table(cell.specific_energy);
      });
}
