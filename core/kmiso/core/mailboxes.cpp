#include "kmiso/core/mailboxes.hpp"

namespace kmiso::detail {
namespace {

constexpr int boxes = 4;

/// Sends an item to each neighbour, and returns theirs.
template <class Item>
std::array<Item, 2> swap_with(const Communicator& ranks,
                              const std::array<std::optional<int>, 2>& neighbours,
                              const std::array<Item, 2>& items) {
  constexpr int first_tag = 2;
  std::array<Item, 2> received{};
  for (int side = 0; side < 2; ++side) {
    MPI_Sendrecv(&items[side], sizeof(Item), MPI_BYTE, neighbours[side].value_or(MPI_PROC_NULL),
                 first_tag + side, &received[1 - side], sizeof(Item), MPI_BYTE,
                 neighbours[1 - side].value_or(MPI_PROC_NULL), first_tag + side, ranks.handle(),
                 MPI_STATUS_IGNORE);
  }
  return received;
}

}  // namespace

Mailboxes::Mailboxes(const Communicator& ranks, const std::array<std::optional<int>, 2>& neighbours,
                     std::size_t message_bytes)
    : message_bytes_(message_bytes), own_(boxes * message_bytes) {
  using Name = std::array<char, 64>;
  Name name{};
  own_.name().copy(name.data(), name.size() - 1);
  const auto names = swap_with<Name>(ranks, neighbours, {name, name});
  std::array<char, 2> reads{};
  for (int side = 0; side < 2; ++side) {
    reads[side] =
        theirs_[side].emplace(names[side].data(), boxes * message_bytes).data() != nullptr ? 1 : 0;
    if (reads[side] == 0) theirs_[side].reset();
  }
  is_read_ = swap_with(ranks, neighbours, reads);
  own_.drop_name();
}

}  // namespace kmiso::detail
