#include "kmiso/boundaries/boundary.hpp"

namespace kmiso {
namespace {

/// A bit for each slot that changes sign in the mirror.
unsigned odd_slots(BoundaryKind kind, int axis) {
  const unsigned normal_flow = 1U << (slot::velocity + axis);
  const unsigned normal_field = 1U << (slot::magnetic + axis);
  const unsigned whole_field = 7U << slot::magnetic;
  switch (kind) {
    case BoundaryKind::conducting: return normal_flow | normal_field;
    case BoundaryKind::symmetry:
      return normal_flow | (whole_field & ~normal_field) | 1U << slot::cleaning;
    default: return 0;
  }
}

template <class Real>
void mirror(const ExecutionSpace& space, const GhostSlab& slab, const Field<Real>& field,
            unsigned odd) {
  const FieldSpan<Real> state = field.span();
  declare_traffic(2 * slab.cells.size() * field.components() * std::int64_t{sizeof(Real)});
  for_each(
      "kmiso::boundary::mirror", space, slab.cells, field.components(),
      KOKKOS_LAMBDA(int c, int i, int j, int k) {
        const Vec3<int> image = slab.image(i, j, k);
        const Real value = state(c, image.x, image.y, image.z);
        state(c, i, j, k) = (odd >> c & 1U) != 0 ? -value : value;
      });
}

template <class Real>
struct FixedBoundary {
  Boundary<Real> first_fill;
  Kokkos::View<Real*, MemorySpace> kept;

  void operator()(const BoundaryTask<Real>& task) {
    const Box cells = task.slab.cells;
    const bool first_call = kept.size() == 0;
    if (first_call) {
      kept = decltype(kept)(Kokkos::view_alloc(task.space, std::string("kmiso::boundary::kept")),
                            cells.size() * task.state.components());
      if (first_fill) first_fill(task);
    }
    const FieldSpan<Real> state = task.state.span();
    Real* const values = kept.data();
    for_each(
        "kmiso::boundary::fixed", task.space, cells, task.state.components(),
        KOKKOS_LAMBDA(int c, int i, int j, int k) {
          Real& value = values[c * cells.size() + cells.position(i, j, k)];
          if (first_call) value = state(c, i, j, k);
          state(c, i, j, k) = value;
        });
  }
};

}  // namespace

template <class Real>
Boundary<Real> mirror_boundary(BoundaryKind kind) {
  return [kind](const BoundaryTask<Real>& task) {
    mirror(task.space, task.slab, task.state, odd_slots(kind, task.slab.axis));
  };
}

template <class Real>
void mirror_all(const ExecutionSpace& space, const GhostSlab& slab, const Field<Real>& field,
                int sign) {
  mirror(space, slab, field, sign < 0 ? ~0U : 0U);
}

template <class Real>
Boundary<Real> fixed_boundary(const Boundary<Real>& first_fill) {
  return FixedBoundary<Real>{first_fill, {}};
}

template void mirror_all(const ExecutionSpace&, const GhostSlab&, const Field<float>&, int);
template void mirror_all(const ExecutionSpace&, const GhostSlab&, const Field<double>&, int);
template Boundary<float> mirror_boundary(BoundaryKind);
template Boundary<double> mirror_boundary(BoundaryKind);
template Boundary<float> fixed_boundary(const Boundary<float>&);
template Boundary<double> fixed_boundary(const Boundary<double>&);

}  // namespace kmiso
