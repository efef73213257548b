#include "kmiso/program/doctor/probes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kmiso/core/geometry.hpp"
#include "kmiso/core/halo.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/core/triad.hpp"

namespace kmiso::program {
namespace {

template <class Work>
double best_seconds(const ExecutionSpace& space, const Work& work) {
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < 4; ++repeat) {
    const Kokkos::Timer timer;
    work();
    fence("kmiso::doctor", space);
    best = std::min(best, timer.seconds());
  }
  return best;
}

template <class HostSpace>
TransferRates rates_through(const ExecutionSpace& space, std::int64_t bytes) {
  const Kokkos::View<char*, MemorySpace> device("kmiso::doctor::device", bytes);
  const Kokkos::View<char*, HostSpace> host("kmiso::doctor::host", bytes);
  const auto size = static_cast<double>(bytes);
  return {size / best_seconds(space, [&] { Kokkos::deep_copy(space, device, host); }),
          size / best_seconds(space, [&] { Kokkos::deep_copy(space, host, device); })};
}

/// A number that no other cell of a periodic grid has.
struct CellNumber {
  Geometry geometry;
  Vec3<int> period;

  KOKKOS_FUNCTION double operator()(int i, int j, int k) const {
    const Vec3<int> cell = geometry.global_index(i, j, k) + period;
    return 1.0 + cell.x % period.x +
           period.x * (cell.y % period.y + 1.0 * period.y * (cell.z % period.z));
  }
};

void number_cells(const ExecutionSpace& space, const Field<double>& field,
                  const CellNumber& number) {
  const FieldSpan<double> values = field.span();
  for_each(
      "kmiso::doctor::number", space, field.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = number(i, j, k); });
}

/// The host looks, so that this does not rest on a reduction.
std::string first_wrong_cell(const ExecutionSpace& space, const Field<double>& field,
                             const Box& box, const CellNumber& number) {
  const auto host = field.to_host(space);
  for (int k = box.begin[2]; k < box.end[2]; ++k) {
    for (int j = box.begin[1]; j < box.end[1]; ++j) {
      for (int i = box.begin[0]; i < box.end[0]; ++i) {
        const double value = host.span()(0, i, j, k);
        if (value == number(i, j, k)) continue;
        return fmt::format("cell ({}, {}, {}) holds {}, not {}", i, j, k, value, number(i, j, k));
      }
    }
  }
  return "";
}

struct NumberedBlock {
  NumberedBlock(const ExecutionSpace& space, int ranks, int rank)
      : grid{{{{33, 0, 1, true}, {18, 0, 1, true}, {7 * ranks, 0, 1, true}}}},
        block(grid, {1, 1, ranks}, rank, 2),
        field("kmiso::doctor::field", space, layout_of<double>(block), 1),
        number{Geometry(block), {grid[0].cells, grid[1].cells, grid[2].cells}} {
    number_cells(space, field, number);
  }

  Grid grid;
  Decomposition block;
  Field<double> field;
  CellNumber number;
};

}  // namespace

double memory_bandwidth(const ExecutionSpace& space, std::int64_t bytes) {
  const std::int64_t length = bytes / std::int64_t{sizeof(double)};
  const Kokkos::View<double*, MemorySpace> arrays("kmiso::doctor::triad", 3 * length);
  double* const first = arrays.data();
  return 3.0 * static_cast<double>(bytes) / best_seconds(space, [&] {
           triad(space, first, first + length, first + 2 * length, length);
         });
}

TransferRates transfer_rates(const ExecutionSpace& space, std::int64_t bytes, bool is_pinned) {
  if (is_pinned) return rates_through<PinnedSpace>(space, bytes);
  return rates_through<Kokkos::HostSpace>(space, bytes);
}

double largest_allocation(double limit) {
  double bytes = limit;
  for (; bytes >= 1 << 20; bytes *= 0.99) {
    try {
      Kokkos::kokkos_free<MemorySpace>(Kokkos::kokkos_malloc<MemorySpace>(
          "kmiso::doctor::probe", static_cast<std::size_t>(bytes)));
      break;
    } catch (const std::exception&) {
      continue;
    }
  }
  return bytes;
}

std::string check_kernel(const ExecutionSpace& space) {
  const NumberedBlock own(space, 1, 0);
  return first_wrong_cell(space, own.field, own.field.layout().interior(), own.number);
}

std::string check_reduction(const ExecutionSpace& space) {
  const Box box{{0, 0, 0}, {101, 67, 53}};
  const double sum = reduce<Kokkos::Sum<double>>(
      "kmiso::doctor::sum", space, box, KOKKOS_LAMBDA(int i, int j, int k, double& partial) {
        partial += static_cast<double>(box.position(i, j, k) + 1);
      });
  const auto count = static_cast<double>(box.size());
  const double expected = count * (count + 1) / 2;
  return sum == expected ? ""
                         : fmt::format("the sum of 1 to {} is {}, not {}", count, sum, expected);
}

std::string check_halo(const ExecutionSpace& space, const Communicator& ranks) {
  const NumberedBlock own(space, ranks.size(), ranks.rank());
  Halo<double>(space, ranks, own.block, own.field.layout(), 1).exchange(own.field);
  return first_wrong_cell(space, own.field, own.field.layout().with_ghosts(), own.number);
}

}  // namespace kmiso::program
