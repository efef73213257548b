// A user's program whose own term throws on the last rank alone.
#include <kmiso/kmiso.hpp>

namespace {

struct Throwing final : kmiso::Term<double> {
  kmiso::RateCount changes() const override { return kmiso::RateCount::energy; }

  void evaluate(const Task& task) const override {
    if (task.time > 0.1 && task.geometry.global_index(0, 0, 0).x > 0) {
      throw std::out_of_range("the table ends here");
    }
  }
};

void run() {
  kmiso::Problem<double> problem;
  problem.set_initial_state(
      KOKKOS_LAMBDA(kmiso::Position) { return kmiso::State{.density = 1, .specific_energy = 1}; });
  problem.add_term(std::make_shared<Throwing>());
  const kmiso::Input input = kmiso::Input::parse(
      "{grid.i_size: 16, domain.periodic.x: true, eos.gm: 1.4, io.enabled: false,"
      " time: {tend: 1, dt_output: 1}}");
  kmiso::Simulation<double>(kmiso::configure(input), problem).run();
}

}  // namespace

int main() { return kmiso::guarded_main(run); }
