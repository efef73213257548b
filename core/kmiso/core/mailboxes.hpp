#pragma once

#include <array>
#include <optional>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/shared_memory.hpp"

namespace kmiso::detail {

/// Lets the two neighbours along an axis read a rank's messages where it has written them, if they
/// are on its host. MPI then carries only the word that a message is ready. Sides are 0 and 1.
///
/// The boxes take turns. By the time that a neighbour announces its next message it has read the
/// last one, so that box is free for the turn after.
class Mailboxes {
 public:
  /// The neighbours must make theirs at the same time, for messages of as many bytes.
  Mailboxes(const Communicator& ranks, const std::array<std::optional<int>, 2>& neighbours,
            std::size_t message_bytes);

  /// Points a side's two messages at boxes, and leaves those alone that MPI must carry.
  template <class Real>
  void redirect(int side, Real*& outgoing, Real*& incoming) const {
    if (is_read_[side] != 0) outgoing = static_cast<Real*>(box(own_, side));
    if (theirs_[side]) incoming = static_cast<Real*>(box(*theirs_[side], 1 - side));
  }

  void next_turn() { turn_ = 1 - turn_; }

 private:
  void* box(const SharedMemory& memory, int side) const {
    return memory.data() + (2 * turn_ + side) * message_bytes_;
  }

  std::size_t message_bytes_;
  SharedMemory own_;
  std::array<std::optional<SharedMemory>, 2> theirs_;
  std::array<char, 2> is_read_{};
  int turn_ = 0;
};

}  // namespace kmiso::detail
