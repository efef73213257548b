// Each kernel's share of a real step, timed through the Kokkos Tools interface.
#include "harness.hpp"

namespace kmiso::bench {
namespace {

struct Kernel {
  const char* scheme;
  const char* label;
  int least_dimensions;
  int words;  ///< The fewest values a cell that all its launches in a step must move; 0 at faces.
};

// A first stage moves two states and a later one three; the last writes one more word.
constexpr std::array<Kernel, 14> kernels = {{
    {"central", "stage", 2, 18 + 3 * 27 + 1},
    {"central", "sweep::x", 2, 18},
    {"central", "sweep::y", 2, 18},
    {"central", "sweep::z", 3, 18},
    {"central", "halo", 2, 0},
    {"central", "peak::take", 2, 0},
    {"miso", "stage", 2, 18 + 3 * 27 + 1},
    {"miso", "sweep::x", 2, 19},
    {"miso", "sweep::y", 2, 19},
    {"miso", "sweep::z", 3, 19},
    {"miso", "viscosity_speed", 2, 0},
    {"miso", "halo", 2, 0},
    {"hlld", "stage", 2, 18 + 27 + 1},
    {"hlld", "signal_speed", 2, 18},
}};

/// Adds up the time of the kernels whose label starts with a prefix. The callbacks take no context,
/// so it keeps its state in static members.
class KernelTimer {
 public:
  explicit KernelTimer(const std::string& label_prefix) {
    prefix = label_prefix;
    seconds = 0;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(begin);
    Kokkos::Tools::Experimental::set_end_parallel_for_callback(end);
  }
  ~KernelTimer() {
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
    Kokkos::Tools::Experimental::set_end_parallel_for_callback(nullptr);
  }
  KernelTimer(const KernelTimer&) = delete;
  KernelTimer& operator=(const KernelTimer&) = delete;

  static inline double seconds = 0;

 private:
  static void begin(const char* label, std::uint32_t /*device*/, std::uint64_t* wanted) {
    *wanted = std::string_view(label).starts_with(prefix) ? 1 : 0;
    Kokkos::fence();
    timer.reset();
  }

  static void end(std::uint64_t wanted) {
    Kokkos::fence();
    if (wanted != 0) seconds += timer.seconds();
  }

  static inline std::string prefix;
  static inline Kokkos::Timer timer;
};

}  // namespace

void register_kernels() {
  constexpr int steps = 5;
  for (const Kernel& kernel : kernels) {
    const auto body = [=](benchmark::State& state, auto real, const Cells& cells) {
      auto simulation = smooth_flow<decltype(real)>(kernel.scheme, cells);
      iterate(state, [&] {
        const KernelTimer timer(std::string("kmiso::") + kernel.label);
        simulation.step();
        return KernelTimer::seconds;
      });
      if (kernel.words == 0) return;
      state.counters["bytes"] = per_second(cell_count(cells) * kernel.words * sizeof real);
    };
    register_cases(fmt::format("kernel/{}/{}", kernel.scheme, kernel.label),
                   kernel.least_dimensions, steps, body);
  }
}

}  // namespace kmiso::bench
