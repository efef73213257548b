#include "kmiso/simulation/configured_physics.hpp"

#include <fmt/format.h>

#include "kmiso/physics/keys.hpp"
#include "kmiso/radiation/keys.hpp"
#include "kmiso/radiation/radiative_heating.hpp"
#include "kmiso/tables/solar_model.hpp"
#include "kmiso/tables/tabulated_gas.hpp"
#include "kmiso/terms/aligned_conduction.hpp"
#include "kmiso/terms/conduction.hpp"
#include "kmiso/terms/cooling.hpp"
#include "kmiso/terms/driving.hpp"
#include "kmiso/terms/potential_field.hpp"
#include "kmiso/terms/projection.hpp"
#include "kmiso/terms/self_gravity.hpp"
#include "kmiso/terms/viscosity.hpp"

namespace kmiso::detail {
namespace {

bool is_on(const Config& config, const std::string& key) {
  return config.has(key) && config.get<bool>(key);
}

bool is_positive(const Config& config, const std::string& key) {
  return config.get<double>(key) > 0;
}

template <class Real>
void add_table(const Config& config, typename Problem<Real>::Parts& parts) {
  if (parts.has_gas_law()) {
    throw config.error("eos.table", "cannot replace this problem's own equation of state");
  }
  parts.gas_table = std::make_shared<const GasTable>(
      config.get<std::string>("eos.table") == "solar" ? solar_gas_table()
                                                      : GasTable::read(config.path("eos.table")));
  if (!parts.initial_gamma) return;
  parts.initialise = [ideal = parts.initialise, table = parts.gas_table,
                      gamma = *parts.initial_gamma](const InitialTask<Real>& task) {
    ideal(task);
    TabulatedGas<Real>(task.space, *table).match_pressure(task.state, gamma);
  };
}

template <class Real>
void add_radiation(const Config& config, typename Problem<Real>::Parts& parts) {
  if (!parts.gas_table) {
    throw config.error("rt.heating", "needs the temperature and opacity of a table: set eos.table");
  }
  std::shared_ptr<const OpacityBins> bins;
  if (config.has("rt.bins")) {
    bins = std::make_shared<const OpacityBins>(OpacityBins::read(config.path("rt.bins")));
  }
  parts.processes.push_back(radiative_heating<Real>(parts.gas_table, bins));
}

template <class Real>
void add_potential_field(const Config& config, typename Problem<Real>::Parts& parts) {
  Magnetogram magnetogram = [field = parts.magnetogram](const Grid& grid, int i, int j) {
    return field(grid[0].centre(i), grid[1].centre(j));
  };
  if (config.has("potential_field.magnetogram")) magnetogram = nullptr;
  const bool is_open = config.get<std::string>("potential_field.top") == "open";
  for (const Side side : {Side::lower, Side::upper}) {
    if ((side == Side::lower || is_open) &&
        boundary_kind(config, parts, 2, side) == BoundaryKind::conducting) {
      throw config.error(
          boundary_key(2),
          "cannot be conducting where a potential field crosses the face; fixed holds it");
    }
  }
  parts.processes.insert(parts.processes.begin(), potential_field<Real>(magnetogram));
  parts.initialises_ghosts = false;
}

template <class Parts>
FaceFlags fixed_faces(const Config& config, const Parts& parts) {
  FaceFlags is_fixed{};
  for (int face = 0; face < 6; ++face) {
    is_fixed[face] =
        boundary_kind(config, parts, face / 2, static_cast<Side>(face % 2)) == BoundaryKind::fixed;
  }
  return is_fixed;
}

template <class Real>
void add_heat_terms(const Config& config, typename Problem<Real>::Parts& parts) {
  const auto add = [&](const std::string& name, const ProcessPlan<Real>& plan) {
    if (parts.has_gas_law() || is_isothermal(config))
      throw InputError(name +
                       " needs an ideal gas, and not a table, a gas law or an isothermal gas");
    parts.processes.push_back(plan);
  };
  if (parts.conductivity || is_positive(config, "conduction.diffusivity"))
    add("conduction", implicit_conduction<Real>(parts.conductivity, fixed_faces(config, parts)));
  if (is_positive(config, "conduction.parallel.kappa"))
    add("conduction along the field", aligned_conduction<Real>(fixed_faces(config, parts)));
  if (config.has("cooling.table")) add("cooling", cooling<Real>(config));
}

template <class Real>
void add_scalars(const Config& config, typename Problem<Real>::Parts& parts) {
  for (const Scalar<Real>& scalar : configured_scalars<Real>(config, parts.input_file))
    parts.scalars.push_back(scalar);
  if (parts.scalars.empty()) return;
  if (config.get<std::string>("io.format") == "miso")
    throw config.error("io.format",
                       "cannot be miso with passive scalars, for which it has no room");
  parts.processes.push_back(passive_scalars<Real>(parts.scalars, fixed_faces(config, parts)));
}

template <class Parts>
void split_field(const Config& config, Parts& parts) {
  if (parts.background_field) return;
  for (int face = 0; face < 6; ++face) {
    if (boundary_kind(config, parts, face / 2, static_cast<Side>(face % 2))) continue;
    throw config.error("mhd.split_field",
                       "cannot serve a problem whose own boundaries expect the whole field");
  }
  parts.splits_initial_field = true;
}

template <class Real>
void add_projection(const Config& config, typename Problem<Real>::Parts& parts) {
  std::array<std::array<int, 2>, 3> normal_signs{};
  for (int face = 0; face < 6; ++face) {
    const GridAxis along = read_grid(config)[face / 2];
    if (!along.active() || along.periodic) continue;
    const auto kind = boundary_kind(config, parts, face / 2, static_cast<Side>(face % 2));
    // Without values of its own, a fixed face starts as a mirror.
    const bool starts_mirrored =
        !parts.initialises_ghosts && config.get<double>("projection.steps") == 0;
    if (!kind || (kind == BoundaryKind::fixed && !starts_mirrored)) {
      throw InputError(
          fmt::format("a projection needs periodic, outflow, conducting or symmetry faces, and the "
                      "{} face of {} is "
                      "fixed or the problem's own",
                      face % 2 == 0 ? "lower" : "upper", axis_names[face / 2]));
    }
    normal_signs[face / 2][face % 2] = kind == BoundaryKind::conducting ? -1 : 1;
  }
  parts.processes.push_back(projection<Real>(normal_signs));
}

void check_miso_switches(const Config& config) {
  const bool takes_steps =
      !config.has("time.max_steps") || config.get<double>("time.max_steps") > 0;
  if (is_on(config, "physics.rt") && takes_steps) {
    throw config.error("physics.rt",
                       "is for a run of one transfer and no steps, such as rt2d_searchlight; "
                       "rt.heating adds radiation to MHD");
  }
  if (config.has("physics.mhd") && !is_on(config, "physics.mhd") && takes_steps) {
    throw config.error("physics.mhd", "must be true in a run that takes steps");
  }
}

}  // namespace

Schema physics_keys() {
  Schema keys = {
      Key::text("eos.table",
                "A [table equation of state](tables.md), from the folder of the "
                "configuration file, or `solar` for kmiso's own"),
      Key::text("eos.table_checksum",
                "kmiso fills this in, so that a resumed run tells of a changed table"),
      Key::boolean("gravity.hydrostatic",
                   "Keeps a [hydrostatic background](grids.md#hydrostatic-atmospheres) at rest to "
                   "round-off: the problem's, or else the initial state's first column along z. "
                   "The default is `true` if the problem has one, but for the photospheres"),
      Key::boolean("mhd.split_field",
                   "Takes the initial field as a fixed [background](physics.md#background-fields), "
                   "unless the problem has its own")
          .by_default("false")};
  for (const Schema& part :
       {ohms_law_keys(), viscosity_keys(), radiation_keys(), self_gravity_keys(), conduction_keys(),
        aligned_conduction_keys(), cooling_keys(), scalar_keys(), driving_keys(), projection_keys(),
        potential_field_keys()}) {
    keys.insert(keys.end(), part.begin(), part.end());
  }
  keys.push_back(Key::boolean("physics.rt", "MISO's mark of a run with one transfer and no steps"));
  keys.push_back(Key::boolean("physics.mhd", "The opposite of `physics.rt`"));
  return keys;
}

void complete_physics_keys(Config& config) {
  if (is_positive(config, "mhd.hall.length") && config.get<std::string>("mhd.scheme") == "hlld") {
    config.suggest("mhd.time_integrator", Key::Words(1, "rk3"));
  }
  const auto note_if_idle = [&](const std::string& section, const std::string& key, bool is_used) {
    for (const Key& other : config.schema()) {
      if (is_used || !other.name().starts_with(section) || other.name() == section + key) continue;
      config.note_if_given(other.name(), fmt::format("has no effect without {}{}", section, key));
    }
  };
  note_if_idle("driving.", "power", is_positive(config, "driving.power"));
  note_if_idle("conduction.parallel.", "kappa", is_positive(config, "conduction.parallel.kappa"));
  note_if_idle("cooling.", "table", config.has("cooling.table"));
  if (is_positive(config, "driving.power") && per_light_squared(config) > 0) {
    throw config.error("driving.power",
                       "cannot be kept with mhd.boris.light_speed, whose inertia would take more");
  }
  if (is_isothermal(config)) config.note_if_given("eos.gm", "has no effect on an isothermal gas");
}

template <class Real>
Problem<Real> with_configured_physics(const Config& config, const Problem<Real>& problem) {
  check_miso_switches(config);
  typename Problem<Real>::Parts parts = problem.parts();
  if (!parts.initialise) throw InputError("the problem has no initial state");
  if (config.has("eos.table")) add_table<Real>(config, parts);
  if (is_isothermal(config) && parts.has_gas_law()) {
    throw config.error("eos.sound_speed",
                       "cannot replace a table or the problem's own equation of state");
  }
  if (is_on(config, "mhd.split_field")) split_field(config, parts);
  const OhmsCoefficients<Real>& own = parts.ohms_law;
  if (own.resistivity || own.ambipolar || own.hall || is_positive(config, "mhd.resistivity.eta") ||
      is_positive(config, "mhd.ambipolar.alpha") || is_positive(config, "mhd.hall.length")) {
    parts.processes.push_back(ohms_law<Real>(own));
  }
  if (parts.viscosity || is_positive(config, "mhd.viscosity.nu"))
    parts.processes.push_back(viscosity<Real>(parts.viscosity));
  if (is_on(config, "rt.heating")) {
    add_radiation<Real>(config, parts);
  } else if (config.has("rt.bins") && !config.given("rt.heating")) {
    throw config.error("rt.bins", "needs rt.heating: true");
  }
  if (parts.magnetogram || config.has("potential_field.magnetogram"))
    add_potential_field<Real>(config, parts);
  if (is_positive(config, "gravity.four_pi_g")) parts.processes.push_back(self_gravity<Real>());
  add_heat_terms<Real>(config, parts);
  if (is_on(config, "projection.at_start") || is_positive(config, "projection.steps"))
    add_projection<Real>(config, parts);
  if (is_positive(config, "driving.power")) parts.processes.push_back(driving<Real>());
  add_scalars<Real>(config, parts);
  return Problem<Real>(parts);
}

template Problem<float> with_configured_physics(const Config&, const Problem<float>&);
template Problem<double> with_configured_physics(const Config&, const Problem<double>&);

}  // namespace kmiso::detail
