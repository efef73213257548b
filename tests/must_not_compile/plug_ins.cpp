#include <kmiso/kmiso.hpp>

namespace {

using namespace kmiso;

struct Still {
  KOKKOS_FUNCTION State operator()(Position /*at*/) const {
    return {.density = 1, .specific_energy = 1};
  }
};

struct Owner : Still {
  std::unique_ptr<double> table;
};

struct Virtual : Still {
  virtual ~Virtual() = default;
};

template <class Real>
struct Heater {
  KOKKOS_FUNCTION Heating<Real> operator()(Primitive<Real>, Vec3<Real>, Real) const { return {1}; }
};

}  // namespace

void set_up_problem(Problem<float>& problem) {
#if defined(MISTAKE_std_function)
  problem.set_initial_state(std::function<State(Position)>(Still{}));
#elif defined(MISTAKE_owning_array)
  problem.set_initial_state(Owner{});
#elif defined(MISTAKE_virtual_functions)
  problem.set_initial_state(Virtual{});
#elif defined(MISTAKE_other_precision)
  problem.add_source("heating", Heater<double>{});
#else
  problem.set_initial_state(Still{});
  problem.add_source("heating", Heater<float>{});
#endif
}
