#include <gmock/gmock.h>

#include <cmath>

#include "kmiso/core/device_faults.hpp"
#include "kmiso/core/error.hpp"
#include "kmiso/core/host.hpp"
#include "kmiso/core/memory.hpp"

namespace kmiso::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

template <class Change>
std::string fault_with(const Change& change) {
  detail::CudaFacts facts{13000, 13000, "", false, 1, std::nullopt, "NVIDIA A100", 80, 80};
  change(facts);
  return detail::cuda_fault(facts);
}

TEST(CudaFaults, EachHasItsCauseAndCure) {
  EXPECT_EQ(fault_with([](auto& facts) { facts.built_capability = 75; }), "");
  EXPECT_THAT(fault_with([](auto& facts) { facts.driver_version = 0; }),
              AllOf(HasSubstr("no NVIDIA driver"), HasSubstr("--gpus")));
  EXPECT_THAT(fault_with([](auto& facts) { facts.device_count = 0; }), HasSubstr("no GPU here"));
  EXPECT_THAT(fault_with([](auto& facts) {
                facts.device_count = 0;
                facts.visible_devices = "7";
              }),
              HasSubstr("CUDA_VISIBLE_DEVICES is '7'"));
  EXPECT_THAT(fault_with([](auto& facts) {
                facts.driver_version = 12040;
                facts.driver_is_too_old = true;
              }),
              HasSubstr("supports CUDA 12.4, and this build needs 13.0"));
  EXPECT_THAT(fault_with([](auto& facts) { facts.error = "busy"; }),
              HasSubstr("cannot use the GPU: busy"));
  EXPECT_THAT(fault_with([](auto& facts) { facts.built_capability = 90; }),
              AllOf(HasSubstr("(sm_90) than the NVIDIA A100"), HasSubstr("cuda_arch=80")));
}

TEST(PlacementOnRanks, GivesEachRankOfADeviceItsOwnTurn) {
  const Communicator ranks(MPI_COMM_WORLD);
  const Placement placement(ranks, ExecutionSpace());
  const std::vector<std::string> seats = ranks.gather(host::name() + placement.device.identity +
                                                      std::to_string(placement.turn_on_device));
  EXPECT_EQ(std::ranges::count(seats, seats[ranks.rank()]), 1);
  EXPECT_LT(placement.turn_on_device, placement.ranks_on_device);
}

TEST(MemoryOnRanks, ARefusalNamesTheLargestGridThatFits) {
  const Communicator ranks(MPI_COMM_WORLD);
  const Placement placement(ranks, ExecutionSpace());
  // There is room for nine cells.
  const double cell_bytes = -ranks.max(-host::free_bytes()) / placement.ranks_on_host / 9;
  const auto need = [&](const Grid& grid) {
    return MemoryNeed{0, cell_bytes * static_cast<double>(grid.cell_count())};
  };
  try {
    require_memory(ranks, placement, Grid{{{{400}, {1}, {200}}}}, need);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), HasSubstr("that fits is 4 x 1 x 2"));
  }
  EXPECT_NO_THROW(require_memory(ranks, placement, Grid{{{{4}, {1}, {2}}}}, need));
}

}  // namespace
}  // namespace kmiso::test
