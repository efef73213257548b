#pragma once

#include <memory>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/field.hpp"
#include "kmiso/core/mailboxes.hpp"
#include "kmiso/core/message_buffer.hpp"

namespace kmiso {

/// The ghost cells beyond one face. They include the ghost cells of earlier axes, so that filling
/// x, then y, then z leaves edges and corners valid.
Box ghost_slab(const Layout& layout, int axis, Side side);

using Meanwhile = std::function<void()>;

/// Fills ghost cells from neighbouring blocks and periodic images. Its buffers are made once.
template <class Real>
class Halo {
 public:
  /// Serves fields of this layout with up to `components`. `ranks` must outlive it.
  Halo(const ExecutionSpace& space, const Communicator& ranks, const Decomposition& block,
       const Layout& layout, int components, HaloPath path = HaloPath::automatic);

  /// Fills one axis' ghost cells, apart from those beyond a physical boundary. It calls `meanwhile`
  /// only if large messages are on their way through MPI, and that may read all other cells.
  void exchange(const Field<Real>& field, int axis, const Meanwhile& meanwhile = {}) const;
  void exchange(const Field<Real>& field) const;

  /// The number of values in the buffers. Those that neighbours share take as many again for each
  /// split axis.
  static std::int64_t buffer_size(const Decomposition& block, const Layout& layout, int components);

 private:
  ExecutionSpace space_;
  const Communicator& ranks_;
  Decomposition block_;
  MessageBuffer<Real> buffer_;
  /// Those of an axis are made at its first exchange, since that needs the neighbours.
  std::shared_ptr<std::array<std::optional<detail::Mailboxes>, 3>> mailboxes_;
  std::array<std::size_t, 3> mailbox_bytes_{};
};

extern template class Halo<float>;
extern template class Halo<double>;

}  // namespace kmiso
