// The schemes that `mhd.scheme` chooses from.
#pragma once

#include <memory>

#include "kmiso/core/config/config.hpp"
#include "kmiso/physics/scheme.hpp"

namespace kmiso {

/// What a simulation must know of the configured scheme before it allocates anything.
struct SchemeNeeds {
  int ghost_width;
  int work_components;  ///< Of the scheme's own fields, all together.
};

Schema scheme_keys();
/// Fills in the defaults that depend on the scheme.
void complete_scheme_keys(Config& config);
SchemeNeeds scheme_needs(const Config& config);

template <class Real>
std::unique_ptr<Scheme<Real>> make_scheme(const Config& config, const SchemeContext<Real>& context);

namespace detail {

std::unique_ptr<Scheme<float>> make_miso_scheme(const Config&, const SchemeContext<float>&);
std::unique_ptr<Scheme<double>> make_miso_scheme(const Config&, const SchemeContext<double>&);

}  // namespace detail
}  // namespace kmiso
