#include "kmiso/core/halo.hpp"

#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <climits>

#include "kmiso/core/error.hpp"
#include "kmiso/core/loops.hpp"
#include "kmiso/core/values.hpp"

namespace kmiso {
namespace {

/// The cells of one axis' exchange, as offsets from the lower ghost slab.
template <class Real>
struct Slabs {
  Box lower_ghosts;
  FieldSpan<Real> values;
  std::int64_t ghost_width;
  std::int64_t period;

  Slabs(const Field<Real>& field, int axis)
      : lower_ghosts(ghost_slab(field.layout(), axis, Side::lower)),
        values(field.span()),
        ghost_width(field.layout().ghosts(axis) * field.layout().stride(axis)),
        period(field.layout().cells(axis) * field.layout().stride(axis)) {}

  KOKKOS_INLINE_FUNCTION std::int64_t place_in_message(int c, int i, int j, int k) const {
    return c * lower_ghosts.size() + lower_ghosts.position(i, j, k);
  }
};

/// The messages for the lower and the upper neighbour; null where there is none.
template <class Real>
struct Messages {
  Real* lower;
  Real* upper;
};

template <class Real>
void wrap(const ExecutionSpace& space, const Slabs<Real>& slabs, int components) {
  for_each(
      "kmiso::halo::wrap", space, slabs.lower_ghosts, components,
      KOKKOS_LAMBDA(int c, int i, int j, int k) {
        Real* const ghost = &slabs.values(c, i, j, k);
        ghost[0] = ghost[slabs.period];
        ghost[slabs.ghost_width + slabs.period] = ghost[slabs.ghost_width];
      });
}

template <class Real>
void pack(const ExecutionSpace& space, const Slabs<Real>& slabs, int components,
          Messages<Real> out) {
  for_each(
      "kmiso::halo::pack", space, slabs.lower_ghosts, components,
      KOKKOS_LAMBDA(int c, int i, int j, int k) {
        const Real* const ghost = &slabs.values(c, i, j, k);
        const std::int64_t place = slabs.place_in_message(c, i, j, k);
        if (out.lower != nullptr) out.lower[place] = ghost[slabs.ghost_width];
        if (out.upper != nullptr) out.upper[place] = ghost[slabs.period];
      });
}

template <class Real>
void unpack(const ExecutionSpace& space, const Slabs<Real>& slabs, int components,
            Messages<Real> in) {
  for_each(
      "kmiso::halo::unpack", space, slabs.lower_ghosts, components,
      KOKKOS_LAMBDA(int c, int i, int j, int k) {
        Real* const ghost = &slabs.values(c, i, j, k);
        const std::int64_t place = slabs.place_in_message(c, i, j, k);
        if (in.lower != nullptr) ghost[0] = in.lower[place];
        if (in.upper != nullptr) ghost[slabs.ghost_width + slabs.period] = in.upper[place];
      });
}

constexpr int messages_per_axis = 4;

}  // namespace

bool mpi_takes_device_memory() {
#if defined(KOKKOS_ENABLE_CUDA) && \
    (defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA))
  return MPIX_Query_cuda_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_ROCM_AWARE_SUPPORT)
  return MPIX_Query_rocm_support() == 1;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  return MPIX_Query_hip_support() == 1;
#else
  return false;
#endif
}

Box ghost_slab(const Layout& layout, int axis, Side side) {
  Box slab = layout.with_ghosts();
  for (int later = axis + 1; later < 3; ++later) slab = slab.with(later, 0, layout.cells(later));
  const int first = side == Side::lower ? -layout.ghosts(axis) : layout.cells(axis);
  return slab.with(axis, first, first + layout.ghosts(axis));
}

template <class Real>
std::int64_t Halo<Real>::buffer_size(const Decomposition& block, const Layout& layout,
                                     int components) {
  std::int64_t cells = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (block.ranks()[axis] == 1) continue;
    cells = std::max(cells, ghost_slab(layout, axis, Side::lower).size());
  }
  return messages_per_axis * cells * components;
}

template <class Real>
Halo<Real>::Halo(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
                 const Layout& layout, int components)
    : space_(space), ranks_(ranks), block_(block) {
  const std::int64_t size = buffer_size(block, layout, components);
  if (size / messages_per_axis > INT_MAX) {
    throw InputError("a block's face is too large for one MPI message: use more ranks");
  }
  const std::string label = "kmiso::halo::buffer";
  if (mpi_takes_device_memory()) {
    device_buffer_ = decltype(device_buffer_)(Kokkos::view_alloc(space, label), size);
  } else {
    host_buffer_ = decltype(host_buffer_)(label, size);
  }
}

template <class Real>
void Halo<Real>::exchange(const Field<Real>& field, int axis) const {
  const std::optional<int> below = block_.neighbour(axis, Side::lower);
  const std::optional<int> above = block_.neighbour(axis, Side::upper);
  if (!below && !above) return;
  const Slabs<Real> slabs(field, axis);
  if (block_.ranks()[axis] == 1) return wrap(space_, slabs, field.components());

  const std::int64_t size = slabs.lower_ghosts.size() * field.components();
  if (messages_per_axis * size > std::int64_t(device_buffer_.size() + host_buffer_.size())) {
    throw std::logic_error("a field is larger than those that its Halo was made for");
  }
  Real* const buffer = device_buffer_.size() > 0 ? device_buffer_.data() : host_buffer_.data();
  const auto messages = [&](Real* first) {
    return Messages<Real>{below ? first : nullptr, above ? first + size : nullptr};
  };
  const Messages<Real> out = messages(buffer);
  const Messages<Real> in = messages(buffer + 2 * size);
  pack(space_, slabs, field.components(), out);
  // This also ends the last unpacking, before MPI overwrites its messages.
  fence("kmiso::halo::before_mpi", space_);

  MPI_Datatype type = sizeof(Real) == sizeof(double) ? MPI_DOUBLE : MPI_FLOAT;
  const int count = static_cast<int>(size);
  constexpr int upward = 0;
  constexpr int downward = 1;
  MPI_Request requests[messages_per_axis];
  int posted = 0;
  if (below) {
    MPI_Irecv(in.lower, count, type, *below, upward, ranks_.handle(), &requests[posted++]);
    MPI_Isend(out.lower, count, type, *below, downward, ranks_.handle(), &requests[posted++]);
  }
  if (above) {
    MPI_Irecv(in.upper, count, type, *above, downward, ranks_.handle(), &requests[posted++]);
    MPI_Isend(out.upper, count, type, *above, upward, ranks_.handle(), &requests[posted++]);
  }
  MPI_Waitall(posted, requests, MPI_STATUSES_IGNORE);
  unpack(space_, slabs, field.components(), in);
}

template <class Real>
void Halo<Real>::exchange(const Field<Real>& field) const {
  for (int axis = 0; axis < 3; ++axis) exchange(field, axis);
}

template class Halo<float>;
template class Halo<double>;

}  // namespace kmiso
