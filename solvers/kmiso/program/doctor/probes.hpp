// What the doctor tries on a device. Rates are in bytes a second.
#pragma once

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/kokkos.hpp"

namespace kmiso::program {

/// A triad over three arrays of this size.
double memory_bandwidth(const ExecutionSpace& space, std::int64_t bytes);

struct TransferRates {
  double upload;
  double download;
};
TransferRates transfer_rates(const ExecutionSpace& space, std::int64_t bytes, bool is_pinned);

/// To a hundredth, and no more than `limit`.
double largest_allocation(double limit);

// Each of these returns what is wrong, or "".
std::string check_kernel(const ExecutionSpace& space);
std::string check_reduction(const ExecutionSpace& space);
/// All ranks call this together.
std::string check_halo(const ExecutionSpace& space, const Communicator& ranks);

}  // namespace kmiso::program
