#include "kmiso/simulation/diagnostics.hpp"

#include "kmiso/core/loops.hpp"
#include "kmiso/core/sums.hpp"
#include "kmiso/physics/equations.hpp"

namespace kmiso {

template <class Real>
Totals integrate(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
                 const Field<Real>& state, bool cleaning_has_energy) {
  const auto values = state.const_span();
  const Sums<4> sums = reduce<Kokkos::Sum<Sums<4>>>(
      "kmiso::totals", space, state.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k, Sums<4>& partial) {
        Slots<double> cell;
        for (int c = 0; c < slot::count; ++c) cell[c] = values(c, i, j, k);
        const Primitive<double> q = to_primitive(cell);
        const double kinetic = q.density * dot(q.velocity, q.velocity) / 2;
        const double magnetic = per_four_pi<double> * dot(q.magnetic, q.magnetic) / 2;
        const double cleaning =
            cleaning_has_energy ? per_four_pi<double> * q.cleaning * q.cleaning / 2 : 0;
        partial.add(0, q.density);
        partial.add(1, q.density * q.specific_energy + kinetic + magnetic + cleaning);
        partial.add(2, kinetic);
        partial.add(3, magnetic);
      });
  std::array<double, 4> totals{};
  for (int n = 0; n < 4; ++n) totals[n] = sums.total(n) * block.grid().cell_volume();
  ranks.sum(totals);
  return {totals[0], totals[1], totals[2], totals[3]};
}

template Totals integrate(const ExecutionSpace&, const Communicator&, const Decomposition&,
                          const Field<float>&, bool);
template Totals integrate(const ExecutionSpace&, const Communicator&, const Decomposition&,
                          const Field<double>&, bool);

}  // namespace kmiso
