#pragma once

#include "kmiso/core/field_transfer.hpp"
#include "kmiso/simulation/stepper.hpp"
#include "kmiso/storage/restart_points.hpp"

namespace kmiso::detail {

/// Where a run begins.
struct Start {
  RunRecord record;
  std::optional<RestartPoint> point;  ///< None for a fresh start.
  std::vector<std::string> notes;
};

/// Gives a stepper its first state: that of the first whole restart point, or with no points the
/// problem's own. Throws InputError on all ranks if it cannot.
template <class Real>
Start start_run(const Config& config, const Problem<Real>& problem,
                const std::vector<RestartPoint>& points, const Site& site,
                const FieldTransfer<Real>& transfer, Stepper<Real>& stepper);

}  // namespace kmiso::detail
