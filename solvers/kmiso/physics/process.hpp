// Physics that has a state, or work of its own between steps.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "kmiso/core/config/config.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/physics/term.hpp"

namespace kmiso {

/// A field that snapshots hold beside the state, and light outputs can ask for.
template <class Real>
struct DerivedField {
  std::string name;
  /// Sets the interior of a one-component field from a prepared state. All ranks call it together.
  std::function<void(const Field<Real>& state, const Field<Real>& target)> fill;
};

template <class Real>
struct HistoryColumn {
  std::string name;
  /// Of a prepared state. All ranks call it together.
  std::function<double(const Field<Real>& state)> value;
};

struct StepEnd {
  double time;
  double dt;
  std::int64_t number;
};

/// Fields of a simulation that a process may need. Each is null if the run has none.
template <class Real>
struct Links {
  /// The part of the magnetic field that states leave out.
  const Field<Real>* background_field = nullptr;
  /// If a plan asks for it, that of `Surroundings::moved_mass`.
  const Field<Real>* moved_mass = nullptr;
};

/// Each simulation makes its own processes. All ranks call their members together.
template <class Real>
class Process {
 public:
  using Task = typename Term<Real>::Task;
  using Values = Kokkos::View<Real*, MemorySpace>;

  virtual ~Process() = default;

  virtual void link(const Links<Real>& /*links*/) {}
  /// May test or change the interior of the problem's initial state.
  virtual void start(const Field<Real>& /*state*/) {}
  /// Sees each state from which a step starts or an output is made. Seeing the same one again must
  /// change nothing. Returns the longest step that this rank allows.
  virtual double prepare(const Field<Real>& /*state*/, double /*time*/) { return HUGE_VAL; }
  /// As a Term does in each stage, if its plan has rates.
  virtual void add_rates(const Task& /*task*/) const {}
  /// May change the interior after a step, and then returns true. It cannot rely on ghost cells.
  virtual bool finish_step(const Field<Real>& /*state*/, const StepEnd& /*step*/) { return false; }

  /// Fields of one component that `start` sets, each file holds, and a resumed run gets back.
  virtual std::map<std::string, Field<Real>> carried_fields() const { return {}; }
  virtual std::vector<DerivedField<Real>> derived_fields() { return {}; }
  virtual std::vector<HistoryColumn<Real>> history_columns() const { return {}; }
  /// What an iteration starts from. A run that resumes on the same ranks gets it back.
  virtual Values warm_start() const { return {}; }
};

struct ProcessContext {
  const Config& config;
  Site site;
  Layout layout;
};

template <class Real>
struct ProcessPlan {
  RateCount changes = RateCount::none;
  /// The memory of kernels that it needs for a block.
  std::function<double(const Config&, const Decomposition&)> bytes;
  std::function<std::unique_ptr<Process<Real>>(const ProcessContext&)> make;
  bool needs_moved_mass = false;
  /// Its rates sum to zero over the grid, and a repair must keep that.
  bool conserves = false;
};

/// The size of one component of a block's fields.
template <class Real>
double component_bytes(const Decomposition& block) {
  const Layout layout = layout_of<Real>(block);
  return static_cast<double>(layout.component_stride()) * sizeof(Real);
}

/// `ProcessPlan::bytes` for so many components.
template <class Real>
auto components_of(int count) {
  return [count](const Config& /*config*/, const Decomposition& block) {
    return count * component_bytes<Real>(block);
  };
}

}  // namespace kmiso
