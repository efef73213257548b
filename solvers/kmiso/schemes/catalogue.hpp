// The schemes that `mhd.scheme` chooses from.
#pragma once

#include <memory>

#include "kmiso/core/config/config.hpp"
#include "kmiso/physics/equations.hpp"
#include "kmiso/physics/scheme.hpp"
#include "kmiso/schemes/runge_kutta.hpp"

namespace kmiso {

/// What a simulation must know of the configured scheme before it allocates anything.
struct SchemeTraits {
  int ghost_width;
  int work_components;  ///< Of the scheme's own fields, all together.
  bool is_guarded;      ///< It starts gently and repairs bad cells.
  Cleaning cleaning;
};

Schema scheme_keys();
/// Fills in the defaults that depend on the scheme, and refuses or explains keys of other schemes.
void complete_scheme_keys(Config& config, const Grid& grid);
SchemeTraits scheme_traits(const Config& config);
Cleaning cleaning_of(const std::string& scheme);

template <class Real>
std::unique_ptr<Scheme<Real>> make_scheme(const Config& config, const SchemeContext<Real>& context);

namespace detail {

const RungeKutta& chosen_method(const Config& config);
bool uses_weno(const Config& config);

std::unique_ptr<Scheme<float>> make_central_scheme(const Config&, const SchemeContext<float>&);
std::unique_ptr<Scheme<double>> make_central_scheme(const Config&, const SchemeContext<double>&);
std::unique_ptr<Scheme<float>> make_hlld_scheme(const Config&, const SchemeContext<float>&);
std::unique_ptr<Scheme<double>> make_hlld_scheme(const Config&, const SchemeContext<double>&);
std::unique_ptr<Scheme<float>> make_miso_scheme(const Config&, const SchemeContext<float>&);
std::unique_ptr<Scheme<double>> make_miso_scheme(const Config&, const SchemeContext<double>&);

}  // namespace detail
}  // namespace kmiso
