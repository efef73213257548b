#pragma once

#include <cstdint>
#include <functional>

namespace kmiso {

template <class Real>
class Simulation;

/// Set one of the two: `Every{.time = 0.1}` or `Every{.steps = 10}`.
struct Every {
  double time = 0;
  std::int64_t steps = 0;
};

template <class Real>
struct Callback {
  Every schedule;
  std::function<void(Simulation<Real>&)> call;
};

}  // namespace kmiso
