// What a numerical scheme gives to a simulation, and what it may ask of it.
#pragma once

#include "kmiso/core/decomposition.hpp"
#include "kmiso/physics/forcing.hpp"

namespace kmiso {

/// Boundaries, other ranks and source terms, as a scheme sees them.
template <class Real>
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// Fills the ghost cells of a state along one of x, y and z.
  virtual void fill_ghosts_along(int axis, const Field<Real>& state, double time) = 0;
  /// The sources that act on a state. The result holds until the next call.
  virtual Forcing<Real> forcing(const Field<Real>& state, double time) = 0;

  void fill_ghosts(const Field<Real>& state, double time) {
    for (int axis = 0; axis < 3; ++axis) fill_ghosts_along(axis, state, time);
  }
};

template <class Real>
struct SchemeContext {
  ExecutionSpace space;
  Grid grid;
  Layout layout;
  Surroundings<Real>& surroundings;
};

struct StepPlan {
  double time;
  double dt;
  /// The step that the CFL rule allows. Cleaning follows this, so a shortened step leaves its
  /// speed and damping rate as they were.
  double stable_dt;
  double signal_speed;
};

template <class Real>
class Scheme {
 public:
  virtual ~Scheme() = default;

  /// The block's largest speed, for the CFL rule; infinity if some cell is not physical.
  virtual double signal_speed(const Field<Real>& state) = 0;
  /// Takes a step in place, and returns the new signal speed. Ghost cells are valid before and
  /// after.
  virtual double advance(const Field<Real>& state, const StepPlan& plan) = 0;
};

}  // namespace kmiso
