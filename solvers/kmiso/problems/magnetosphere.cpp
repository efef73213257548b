// The solar wind on the Earth's dipole, after Ogino (1986), JGR 91, 6791. The units are the Earth's
// radius, 1.67e-20 g/cm³ and 6.81e8 cm/s. The keys give fields in units of the equator's 0.312 G,
// for a magnetic pressure of B²/2, and the state holds them √(4π) times larger.
#include "kmiso/physics/keys.hpp"
#include "kmiso/problems/built_in.hpp"
#include "kmiso/terms/forces.hpp"

namespace kmiso::problems {
namespace {

/// That of a uniformly magnetised ball, so the core's Alfvén speed is no larger than its surface's.
struct Dipole {
  double radius;

  KOKKOS_INLINE_FUNCTION Vec3<double> operator()(Position at) const {
    const double squared = dot(at, at);
    if (squared < radius * radius) return {0, 0, -2 * sqrt_four_pi / (radius * radius * radius)};
    return sqrt_four_pi / (squared * squared * math::sqrt(squared)) *
           Vec3<double>{-3 * at.x * at.z, -3 * at.y * at.z, squared - 3 * at.z * at.z};
  }

  template <class Real>
  KOKKOS_INLINE_FUNCTION Vec3<Real> in_precision(Vec3<Real> at) const {
    const auto [x, y, z] = (*this)({at.x, at.y, at.z});
    return {static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)};
  }
};

/// The gas around the planet, without the dipole.
template <class Real>
struct Plasmasphere {
  IdealGas<Real> gas;
  Real surface_pressure;
  Real least_density;
  Real least_pressure;

  KOKKOS_INLINE_FUNCTION Primitive<Real> operator()(Vec3<Real> at) const {
    const Real squared = simd::max(dot(at, at), Real(1));
    const Real density = simd::max(1 / (squared * math::sqrt(squared)), least_density);
    const Real pressure = simd::max(surface_pressure / squared, least_pressure);
    return {.density = density, .specific_energy = gas.specific_energy(density, pressure)};
  }
};

template <class Real>
struct Wind {
  Dipole dipole;
  Real density;
  Real specific_energy;
  Real speed;
  Real field;

  /// The flow is faster than any wave, so it sets all fields.
  KOKKOS_INLINE_FUNCTION Primitive<Real> operator()(const Primitive<Real>& /*image*/, Vec3<Real> at,
                                                    Real /*time*/) const {
    return {
        density, {speed, 0, 0}, Vec3<Real>{0, 0, field} - dipole.in_precision(at), specific_energy};
  }
};

template <class Real>
Plasmasphere<Real> read_plasmasphere(const Config& config) {
  return {
      IdealGas<Real>(config.get<double>("eos.gm")), config.get<Real>("magnetosphere.gas_pressure"),
      config.get<Real>("solar_wind.mass_density") / 5, config.get<Real>("solar_wind.gas_pressure")};
}

template <class Real>
Wind<Real> read_wind(const Config& config, const Dipole& dipole) {
  const auto density = config.get<double>("solar_wind.mass_density");
  const double energy =
      read_gas(config).specific_energy(density, config.get<double>("solar_wind.gas_pressure"));
  return {dipole, static_cast<Real>(density), static_cast<Real>(energy),
          config.get<Real>("solar_wind.x_velocity_field"),
          static_cast<Real>(sqrt_four_pi * config.get<double>("solar_wind.z_magnetic_field"))};
}

template <class Real>
Problem<Real> make(const Config& config) {
  for (const char* const key : {"eos.table", "eos.sound_speed"}) {
    if (config.has(key))
      throw config.error(
          key, "cannot serve this problem, whose wind, core and floors are of an ideal gas");
  }
  const Dipole dipole{config.get<double>("magnetosphere.radius")};
  const Plasmasphere<double> at_rest = read_plasmasphere<double>(config);
  const Wind<double> wind = read_wind<double>(config, dipole);
  const double inflow_end = read_grid(config)[0].face(1);

  Problem<Real> problem;
  problem.set_initial_state(KOKKOS_LAMBDA(Position at) {
    State cell = at.x < inflow_end ? wind(at_rest(at), at, 0) : at_rest(at);
    cell.magnetic = cell.magnetic + dipole(at);
    return cell;
  });
  problem.set_background_field(dipole);
  problem.set_boundary(Face::x_lower, read_wind<Real>(config, dipole));
  const auto radius = static_cast<Real>(dipole.radius);
  problem.add_source(
      "gravity",
      BallGravity<Real>{{}, radius, config.get<Real>("magnetosphere.gravitational_acceleration")});

  // This rate is that of MISO's blend near the core, at MISO's step.
  const InnerSphere<Real, Plasmasphere<Real>> planet{{},
                                                     radius,
                                                     radius / 2,
                                                     7 / config.get<Real>("magnetosphere.a0"),
                                                     read_plasmasphere<Real>(config)};
  const Floors<Real> floors{planet.held.gas, config.get<Real>("floor.ro_floor"),
                            config.get<Real>("floor.pr_floor")};
  const auto heaviness = static_cast<Real>(std::sqrt(per_light_squared(config)) / sqrt_four_pi);
  problem.add_correction(
      "planet", KOKKOS_LAMBDA(Primitive<Real> cell, Vec3<Real> at, Real dt) {
        const bool is_heavy = heaviness > 0 && dot(at, at) < 4 * radius * radius;
        const Vec3<Real> field = is_heavy ? cell.magnetic + dipole.in_precision(at) : Vec3<Real>{};
        return floors(planet(cell, at, dt, heaviness * field), at, dt);
      });
  problem.add_history(
      "share_at_floor", Summary::mean, KOKKOS_LAMBDA(State cell, Position) {
        return cell.density <= floors.density ||
                       at_rest.gas.pressure(cell) <= 1.00001 * floors.pressure
                   ? 1.0
                   : 0.0;
      });
  return problem;
}

}  // namespace

void add_magnetosphere(Catalogue& catalogue) {
  catalogue.push_back(
      {"mhd3d_magnetosphere",
       "The solar wind, along +x, on the Earth's dipole",
       {positive("solar_wind.mass_density", "5e-4", "The wind's density"),
        positive("solar_wind.gas_pressure", "3.56e-8", "Its pressure"),
        positive("solar_wind.x_velocity_field", "0.05", "Its speed"),
        any_number("solar_wind.z_magnetic_field", "-1.5e-4", "Its field, over that of the equator"),
        positive("magnetosphere.radius", "3.5", "Of the core, whose state is held"),
        positive(
            "magnetosphere.a0", "100",
            "Sharpness of its edge: at 1.25 radii the gas relaxes in a seventh of this time, and "
            "from 1.5 radii on not at all"),
        positive("magnetosphere.gas_pressure", "5.4e-7", "The pressure at r = 1"),
        any_number("magnetosphere.gravitational_acceleration", "1.35e-6", "Gravity at r = 1"),
        positive("floor.ro_floor", "1e-8", "The least density"),
        positive("floor.pr_floor", "1e-10", "The least pressure")},
       make<float>,
       make<double>});
}

}  // namespace kmiso::problems
