#include "kmiso/core/halo.hpp"

#include <algorithm>
#include <climits>

#include "kmiso/core/error.hpp"
#include "kmiso/core/loops.hpp"

namespace kmiso {
namespace {

/// The messages for the lower and the upper neighbour; null where there is none.
template <class Real>
struct Messages {
  Real* lower = nullptr;
  Real* upper = nullptr;

  Real*& of(int side) { return side == 0 ? lower : upper; }
};

Box with_whole_rows(const Box& slab, const Layout& layout, int axis) {
  const int along = layout.axis_of(0);
  return axis == along
             ? slab
             : slab.with(along, -layout.row_margin(), layout.cells(along) + layout.row_margin());
}

/// The cells of one axis' exchange, as offsets from the lower ghost slab.
template <class Real>
class Slabs {
 public:
  Slabs(const Field<Real>& field, int axis)
      : lower_ghosts_(ghost_slab(field.layout(), axis, Side::lower)),
        wrapped_(with_whole_rows(lower_ghosts_, field.layout(), axis)),
        components_(field.components()),
        values_(field.span()),
        ghost_width_(field.layout().ghosts(axis) * field.layout().stride(axis)),
        period_(field.layout().cells(axis) * field.layout().stride(axis)) {}

  /// The values in one message.
  std::int64_t size() const { return components_ * lower_ghosts_.size(); }

  void wrap(const ExecutionSpace& space) const {
    declare_traffic(2 * bytes());
    for_each(
        "kmiso::halo::wrap", space, wrapped_, components_,
        KOKKOS_CLASS_LAMBDA(int c, int i, int j, int k) {
          Real* const ghost = &values_(c, i, j, k);
          ghost[0] = ghost[period_];
          ghost[ghost_width_ + period_] = ghost[ghost_width_];
        });
  }

  void pack(const ExecutionSpace& space, Messages<Real> out) const {
    declare_traffic(2 * bytes(out));
    for_each(
        "kmiso::halo::pack", space, lower_ghosts_, components_,
        KOKKOS_CLASS_LAMBDA(int c, int i, int j, int k) {
          const Real* const ghost = &values_(c, i, j, k);
          const std::int64_t place = place_in_message(c, i, j, k);
          if (out.lower != nullptr) out.lower[place] = ghost[ghost_width_];
          if (out.upper != nullptr) out.upper[place] = ghost[period_];
        });
  }

  void unpack(const ExecutionSpace& space, Messages<Real> in) const {
    declare_traffic(2 * bytes(in));
    for_each(
        "kmiso::halo::unpack", space, lower_ghosts_, components_,
        KOKKOS_CLASS_LAMBDA(int c, int i, int j, int k) {
          Real* const ghost = &values_(c, i, j, k);
          const std::int64_t place = place_in_message(c, i, j, k);
          if (in.lower != nullptr) ghost[0] = in.lower[place];
          if (in.upper != nullptr) ghost[ghost_width_ + period_] = in.upper[place];
        });
  }

  /// Of both sides' messages together.
  std::int64_t bytes() const { return 2 * size() * std::int64_t{sizeof(Real)}; }
  std::int64_t bytes(Messages<Real> sent) const {
    return sent.lower != nullptr && sent.upper != nullptr ? bytes() : bytes() / 2;
  }

 private:
  KOKKOS_INLINE_FUNCTION std::int64_t place_in_message(int c, int i, int j, int k) const {
    return c * lower_ghosts_.size() + lower_ghosts_.position(i, j, k);
  }

  Box lower_ghosts_;
  Box wrapped_;
  int components_;
  FieldSpan<Real> values_;
  std::int64_t ghost_width_;
  std::int64_t period_;
};

constexpr int messages_per_axis = 4;
/// MPI copies a smaller message in little more time than it takes to announce it.
constexpr std::size_t large_message_bytes = 1 << 15;

}  // namespace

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
                 const Layout& layout, int components, HaloPath path)
    : space_(space), ranks_(ranks), block_(block) {
  const std::int64_t size = buffer_size(block, layout, components);
  if (size / messages_per_axis > INT_MAX) {
    throw InputError("a block's face is too large for one MPI message: use more ranks");
  }
  const HaloPath chosen = choose_path(path);
  buffer_ = MessageBuffer<Real>("kmiso::halo::buffer", space, size, chosen);
  if (chosen != HaloPath::shared) return;
  mailboxes_ = std::make_shared<typename decltype(mailboxes_)::element_type>();
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t bytes =
        ghost_slab(layout, axis, Side::lower).size() * components * sizeof(Real);
    mailbox_bytes_[axis] = bytes < large_message_bytes ? 0 : bytes;
  }
}

template <class Real>
void Halo<Real>::exchange(const Field<Real>& field, int axis, const Meanwhile& meanwhile) const {
  const std::optional<int> below = block_.neighbour(axis, Side::lower);
  const std::optional<int> above = block_.neighbour(axis, Side::upper);
  if (!below && !above) return;
  const Slabs<Real> slabs(field, axis);
  if (block_.ranks()[axis] == 1) return slabs.wrap(space_);

  const std::int64_t size = slabs.size();
  if (messages_per_axis * size > buffer_.size() ||
      (mailbox_bytes_[axis] > 0 && size * sizeof(Real) > mailbox_bytes_[axis])) {
    throw std::logic_error("a field is larger than those that its Halo was made for");
  }
  const std::array neighbours = {below, above};
  detail::Mailboxes* mailboxes = nullptr;
  if (mailbox_bytes_[axis] > 0) {
    auto& own = (*mailboxes_)[axis];
    mailboxes = own ? &*own : &own.emplace(ranks_, neighbours, mailbox_bytes_[axis]);
    mailboxes->next_turn();
  }
  const auto in_buffer = [&](int message) { return buffer_.data() + message * size; };
  Messages<Real> out;
  Messages<Real> in;
  for (int side = 0; side < 2; ++side) {
    if (!neighbours[side]) continue;
    out.of(side) = in_buffer(side);
    in.of(side) = in_buffer(2 + side);
    if (mailboxes != nullptr) mailboxes->redirect(side, out.of(side), in.of(side));
  }
  slabs.pack(space_, out);
  // This also ends the last unpacking, before its messages are overwritten.
  fence("kmiso::halo::before_mpi", space_);

  MPI_Datatype type = mpi_type<Real>();
  const int count = static_cast<int>(size);
  MPI_Request requests[messages_per_axis];
  int posted = 0;
  bool mpi_copies = false;
  for (int side = 0; side < 2; ++side) {
    const std::optional<int> other = neighbours[side];
    if (!other) continue;
    const bool is_sent = out.of(side) == in_buffer(side);
    mpi_copies = mpi_copies || is_sent;
    // A message's tag is the side by which it leaves.
    MPI_Irecv(in_buffer(2 + side), count, type, *other, 1 - side, ranks_.handle(),
              &requests[posted++]);
    MPI_Isend(in_buffer(side), is_sent ? count : 0, type, *other, side, ranks_.handle(),
              &requests[posted++]);
  }
  if (meanwhile && mpi_copies && size * sizeof(Real) >= large_message_bytes) meanwhile();
  {
    declare_traffic(slabs.bytes(out));
    const ProfilingRegion region("kmiso::halo::mpi");
    MPI_Waitall(posted, requests, MPI_STATUSES_IGNORE);
  }
  slabs.unpack(space_, in);
}

template <class Real>
void Halo<Real>::exchange(const Field<Real>& field) const {
  for (int axis = 0; axis < 3; ++axis) exchange(field, axis);
}

template class Halo<float>;
template class Halo<double>;

}  // namespace kmiso
