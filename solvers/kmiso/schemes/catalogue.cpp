#include "kmiso/schemes/catalogue.hpp"

namespace kmiso {

Schema scheme_keys() {
  const auto viscosity = [](const std::string& name, const std::string& help) {
    return Key::real("mhd.artificial_viscosity." + name, help).at_least(0).by_default("1");
  };
  return {
      Key::choice("mhd.scheme", {"miso"}, "The numerical scheme").by_default("miso"),
      Key::real("mhd.cfl_number", "Courant number. The default is 0.5 for `miso`").above(0),
      viscosity("ep", "Steepness of the slope limiter; larger is less diffusive"),
      viscosity("fh", "Steepness of the diffusion's switch; larger is less diffusive"),
      viscosity("cs_fac", "Weight of the sound speed in the diffusion speed"),
      viscosity("ca_fac", "Weight of the Alfvén speed in the diffusion speed"),
      viscosity("vv_fac", "Weight of the flow speed in the diffusion speed"),
      Key::real("eos.gm", "Ratio of specific heats, γ").above(1).required(),
  };
}

void complete_scheme_keys(Config& config) { config.suggest("mhd.cfl_number", {"0.5"}); }

SchemeNeeds scheme_needs(const Config& /*config*/) { return {2, 2 * slot::count + 1}; }

template <class Real>
std::unique_ptr<Scheme<Real>> make_scheme(const Config& config,
                                          const SchemeContext<Real>& context) {
  return detail::make_miso_scheme(config, context);
}

template std::unique_ptr<Scheme<float>> make_scheme(const Config&, const SchemeContext<float>&);
template std::unique_ptr<Scheme<double>> make_scheme(const Config&, const SchemeContext<double>&);

}  // namespace kmiso
