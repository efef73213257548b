#include "kmiso/simulation/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "kmiso/boundaries/boundary.hpp"
#include "kmiso/core/memory.hpp"
#include "kmiso/schemes/catalogue.hpp"
#include "kmiso/simulation/configured_physics.hpp"
#include "kmiso/simulation/stretch_keys.hpp"
#include "kmiso/storage/keys.hpp"

namespace kmiso {
namespace {

// Cell indices along an axis are ints, and offsets have 64 bits.
constexpr double most_cells_per_axis = 1e9;
constexpr double most_cells = 1e16;

std::string size_key(int axis) { return fmt::format("grid.{}_size", "ijk"[axis]); }
std::string lower_key(int axis) { return fmt::format("grid.{}_min", axis_names[axis]); }
std::string upper_key(int axis) { return fmt::format("grid.{}_max", axis_names[axis]); }
std::string periodic_key(int axis) { return fmt::format("domain.periodic.{}", axis_names[axis]); }
std::string ranks_key(int axis) { return fmt::format("mpi.{}_procs", axis_names[axis]); }

Schema domain_keys() {
  Schema keys;
  const auto for_each_axis = [&](const auto& declare) {
    for (int axis = 0; axis < 3; ++axis)
      keys.push_back(declare(axis, std::string(1, axis_names[axis])));
  };
  for_each_axis([](int axis, const std::string& name) {
    return Key::integer(size_key(axis), "Cells along " + name + "; 1 makes the axis inactive")
        .at_least(1)
        .by_default("1");
  });
  for_each_axis([](int axis, const std::string& name) {
    return Key::real(lower_key(axis), "The domain's lower face along " + name).by_default("0");
  });
  for_each_axis([](int axis, const std::string& name) {
    return Key::real(upper_key(axis), "The domain's upper face along " + name).by_default("1");
  });
  keys.push_back(
      Key::integer("grid.margin", "MISO's ghost width. kmiso uses the width that its scheme needs")
          .at_least(2));
  for_each_axis([](int axis, const std::string& name) {
    return Key::boolean(periodic_key(axis), "Whether " + name +
                                                " is periodic. An active axis needs this key or `" +
                                                boundary_key(axis) + "`");
  });
  for_each_axis([](int axis, const std::string& name) {
    return Key::choice(
               boundary_key(axis), {boundary_names.begin(), boundary_names.end()},
               "Both faces along " + name +
                   ", or `[lower, upper]`. The default is the problem's own, else `outflow`")
        .list(1, 2);
  });
  for_each_axis([](int axis, const std::string& name) {
    return Key::integer(ranks_key(axis), "Ranks along " + name +
                                             ". Used if the three multiply to the number of ranks")
        .at_least(1)
        .at_most(most_cells_per_axis);
  });
  keys.push_back(Key::choice("mpi.halo_path", {"auto", "host", "shared", "device"},
                             "The memory that [halos](running.md#ranks) go through. `auto` "
                             "is `device` if MPI says that it is GPU-aware, and else `shared`")
                     .by_default("auto"));
  return keys;
}

Schema run_keys() {
  return {
      Key::choice("precision", {"double", "float"}, "Of the fields; the clock is always a double")
          .by_default("double"),
      Key::integer("problem.seed", "Seeds the noise of an initial state")
          .at_least(0)
          .by_default("0"),
      Key::real("time.tend", "End time; each run starts at 0").above(0).required(),
      Key::real("time.dt_output", "Interval between snapshots").above(0).required(),
      Key::integer(
          "time.max_steps",
          "Stop at this step, counted from the start of the run, with a snapshot and a checkpoint")
          .at_least(0),
      Key::real("time.max_wall_seconds",
                "Stop after this much wall-clock time, with a checkpoint and exit status 75")
          .above(0),
      Key::real("time.min_dt",
                "The run fails if its step must be shorter than this. The default is a billionth "
                "of the time reached")
          .above(0),
      Key::real("gravity.uniform", "An acceleration `[gx, gy, gz]`, added to the problem's own")
          .list(3, 3)
          .by_default(Key::Words{"0", "0", "0"}),
  };
}

/// MISO writes these into the configurations that it saves.
Schema idle_miso_keys() {
  return {
      Key::text("io.rt_save_dir", "No effect: intensities go into the snapshots")
          .formerly("rt.save_dir"),
      Key::choice("data_type.Endian", {"little", "big"},
                  "No effect: files record their own byte order"),
  };
}

void check_grid_size(const Config& config) {
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) cells *= config.get<double>(size_key(axis));
  for (int axis = 0; axis < 3; ++axis) {
    if (cells <= most_cells && config.get<double>(size_key(axis)) <= most_cells_per_axis) continue;
    throw InputError(fmt::format(
        "the grid is too large to hold in memory: its state alone needs {} in float. The limits "
        "are {:g} cells an axis and {:g} in all",
        describe_bytes(cells * slot::count * sizeof(float)), most_cells_per_axis, most_cells));
  }
  if (cells == 1) throw config.error(size_key(0), "or another size must be larger than 1");
}

GridAxis read_uniform_axis(const Config& config, int axis) {
  GridAxis result{config.get<int>(size_key(axis)), config.get<double>(lower_key(axis)),
                  config.get<double>(upper_key(axis))};
  if (!std::isnormal(result.spacing()) || result.spacing() < 0) {
    throw config.error(config.given(upper_key(axis)) ? upper_key(axis) : lower_key(axis),
                       fmt::format("must leave {} below {}, but they are {} and {}",
                                   lower_key(axis), upper_key(axis), result.lower, result.upper));
  }
  if (!result.active()) return result;
  const bool has_boundary = config.has(boundary_key(axis));
  if (config.has(periodic_key(axis)) || !has_boundary) {
    result.periodic = config.get<bool>(periodic_key(axis));
  }
  if (result.periodic && has_boundary) {
    throw config.error(boundary_key(axis), fmt::format("needs {}: false", periodic_key(axis)));
  }
  return result;
}

GridAxis read_axis(const Config& config, int axis) {
  return detail::stretch_as_configured(config, axis, read_uniform_axis(config, axis));
}

/// A list of faces also gives the size and the ends.
void complete_from_faces(Config& config, int axis) {
  if (!config.has(detail::faces_key(axis))) return;
  const Key::Words faces = config.items(detail::faces_key(axis));
  for (const auto& [key, value] : {std::pair(size_key(axis), std::to_string(faces.size() - 1)),
                                   {lower_key(axis), faces.front()},
                                   {upper_key(axis), faces.back()}}) {
    if (!config.given(key)) config.force(key, Key::Words(1, value));
    if (config.get<double>(key) == parse_number(value)) continue;
    throw config.error(key,
                       fmt::format("must be {}, as {} gives it", value, detail::faces_key(axis)));
  }
}

}  // namespace

std::string boundary_key(int axis) { return fmt::format("domain.boundary.{}", axis_names[axis]); }

Schema simulation_keys() {
  Schema keys;
  for (const Schema& part :
       {run_keys(), detail::io_keys(), domain_keys(), detail::stretch_keys(), equation_keys(),
        scheme_keys(), detail::physics_keys(), idle_miso_keys()}) {
    keys.insert(keys.end(), part.begin(), part.end());
  }
  return keys;
}

Config configure(const Input& input, const Schema& problem_keys) {
  Schema keys = simulation_keys();
  keys.insert(keys.begin(), problem_keys.begin(), problem_keys.end());
  for (const std::string& name : detail::light_output_names(input)) {
    const Schema more = detail::light_output_keys(name);
    keys.insert(keys.end(), more.begin(), more.end());
  }
  Config config(input, keys);
  for (int axis = 0; axis < 3; ++axis) complete_from_faces(config, axis);
  detail::complete_physics_keys(config);
  complete_scheme_keys(config, read_grid(config));
  detail::complete_io_keys(config, read_grid(config));
  return config;
}

Grid read_grid(const Config& config) {
  check_grid_size(config);
  return {{read_axis(config, 0), read_axis(config, 1), read_axis(config, 2)}};
}

RankLayout read_rank_layout(const Config& config, const Grid& grid, int ranks, int ghost_width,
                            std::vector<std::string>& notes) {
  RankLayout wanted = {1, 1, 1};
  bool given = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (!config.has(ranks_key(axis))) continue;
    wanted[axis] = config.get<int>(ranks_key(axis));
    given = true;
  }
  if (given && 1.0 * wanted[0] * wanted[1] * wanted[2] == ranks) return wanted;
  const RankLayout chosen = choose_rank_layout(grid, ranks, ghost_width);
  if (given) {
    notes.push_back(fmt::format(
        "the rank layout {} does not fit {} rank(s), so {} replaces it; the results are the same",
        fmt::join(wanted, " x "), ranks, fmt::join(chosen, " x ")));
  }
  return chosen;
}

}  // namespace kmiso
