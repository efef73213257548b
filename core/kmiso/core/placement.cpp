#include "kmiso/core/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kmiso/core/host.hpp"

namespace kmiso {

Placement::Placement(const Communicator& ranks, const ExecutionSpace& space)
    : device(query_device(space)) {
  const Communicator neighbours(ranks, Communicator::SameHost{});
  // A scheduler can show each rank just one GPU, as number 0, so only identities can be compared.
  const std::vector<std::string> identities = neighbours.gather(device.identity);
  const auto own = identities.begin() + neighbours.rank();
  ranks_on_host = neighbours.size();
  ranks_on_device = static_cast<int>(std::ranges::count(identities, device.identity));
  turn_on_device = static_cast<int>(std::count(identities.begin(), own, device.identity));
  most_ranks_on_a_device = static_cast<int>(ranks.max(ranks_on_device));
  if (!on_device) return;

  const std::string use = fmt::format("rank {} on GPU {} ({}, {})", ranks.rank(), device.number,
                                      device.name, device.identity.substr(0, 8));
  std::array hosts = {neighbours.is_root() ? 1.0 : 0.0};
  ranks.sum(hosts);
  map = fmt::format("{}: {}", host::name(), fmt::join(neighbours.gather(use), ", "));
  if (hosts[0] > 1) map += fmt::format("; and {:.0f} more host(s)", hosts[0] - 1);
  if (most_ranks_on_a_device > 1) {
    cautions.push_back(
        fmt::format("{} ranks share one GPU, which is slower than one rank for each GPU",
                    most_ranks_on_a_device));
  }
  const std::string caution = ranks.from_root([&] { return device.caution; });
  if (!caution.empty()) cautions.push_back(caution);
}

}  // namespace kmiso
