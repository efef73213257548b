// Each kernel's share of a real step, timed through the Kokkos Tools interface.
#include "harness.hpp"
#include "kmiso/core/profile.hpp"

namespace kmiso::bench {
namespace {

struct Kernel {
  const char* scheme;
  const char* label;
  int least_dimensions;
};

constexpr std::array<Kernel, 14> kernels = {{
    {"central", "stage", 2},
    {"central", "sweep::x", 2},
    {"central", "sweep::y", 2},
    {"central", "sweep::z", 3},
    {"central", "halo", 2},
    {"central", "peak::take", 2},
    {"miso", "stage", 2},
    {"miso", "sweep::x", 2},
    {"miso", "sweep::y", 2},
    {"miso", "sweep::z", 3},
    {"miso", "viscosity_speed", 2},
    {"miso", "halo", 2},
    {"hlld", "stage", 2},
    {"hlld", "signal_speed", 2},
}};

}  // namespace

void register_kernels() {
  constexpr int steps = 5;
  for (const Kernel& kernel : kernels) {
    const auto body = [=](benchmark::State& state, auto real, const Cells& cells) {
      auto simulation = smooth_flow<decltype(real)>(kernel.scheme, cells);
      std::array<double, 1> bytes{};
      const double mean = iterate(state, [&] {
        const Profile profile;
        simulation.step();
        double seconds = bytes[0] = 0;
        for (const auto& [label, phase] : profile.phases()) {
          if (!label.starts_with(std::string("kmiso::") + kernel.label)) continue;
          seconds += phase.seconds;
          bytes[0] += phase.bytes;
        }
        return seconds;
      });
      Communicator(MPI_COMM_WORLD).sum(bytes);
      report_traffic(state, bytes[0], mean);
    };
    register_cases(fmt::format("kernel/{}/{}", kernel.scheme, kernel.label),
                   kernel.least_dimensions, steps, body);
  }
}

}  // namespace kmiso::bench
