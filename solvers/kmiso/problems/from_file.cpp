#include <fmt/format.h>

#include "kmiso/core/field_transfer.hpp"
#include "kmiso/problems/built_in.hpp"

namespace kmiso::problems {
namespace {

template <class Real>
void read_state(const std::filesystem::path& path, const InitialTask<Real>& task) {
  const Hdf5File file(path, Hdf5File::Mode::read);
  const FieldTransfer<Real> transfer(task.space, task.state.layout());
  for (int c = 0; c < slot::count; ++c) {
    const char* const name = field_names[c];
    if (!file.has_dataset(name)) {
      if (c != slot::density && c != slot::energy) continue;
      throw InputError(fmt::format("{} has no dataset {}", path.string(), name));
    }
    transfer.read(file, name, task.block, task.state, c);
  }
}

template <class Real>
Problem<Real> make(const Config& config) {
  const std::filesystem::path path = config.path("problem.file");
  const auto initialise = [path](const InitialTask<Real>& task) {
    try {
      read_state(path, task);
    } catch (const RunError& unreadable) {
      throw InputError(unreadable.what());
    }
  };
  Problem<Real> problem;
  problem.set_initial_fields(initialise, path);
  return problem;
}

}  // namespace

void add_from_file(Catalogue& catalogue) {
  catalogue.push_back(
      {"from_file",
       "The fields of an HDF5 file, such as a snapshot",
       {Key::text("problem.file", "The file, from the folder of the configuration file")
            .by_default("initial.h5")},
       make<float>,
       make<double>});
}

}  // namespace kmiso::problems
