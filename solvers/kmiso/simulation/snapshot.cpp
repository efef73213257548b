#include "kmiso/simulation/snapshot.hpp"

#include "kmiso/core/field_file.hpp"
#include "kmiso/core/geometry.hpp"
#include "kmiso/core/version.hpp"

namespace kmiso::detail {
namespace {

constexpr std::int64_t format_version = 1;

template <class Real>
std::int64_t snapshot_bytes(const Grid& grid, const SnapshotLabel& label) {
  constexpr std::int64_t metadata = 1 << 16;
  const std::int64_t coordinates = std::int64_t{grid[0].cells} + grid[1].cells + grid[2].cells;
  return metadata + std::ssize(label.config) + coordinates * std::int64_t{sizeof(double)} +
         grid.cell_count() * slot::count * std::int64_t{sizeof(Real)};
}

/// The first rank's block starts at cell 0, so its geometry takes global indices.
template <class Real>
void write_outline(Hdf5File& file, const SnapshotLabel& label, const Decomposition& first_block) {
  file.write_attribute("format_version", format_version);
  file.write_attribute("time", label.time);
  file.write_attribute("step", label.step);
  file.write_attribute("config", label.config);
  file.write_attribute("kmiso_version", version);
  const Geometry geometry(first_block);
  for (int axis = 0; axis < 3; ++axis) {
    const int cells = first_block.grid()[axis].cells;
    std::vector<double> centres(cells);
    for (int index = 0; index < cells; ++index) centres[index] = geometry.coordinate(axis, index);
    const std::string name(1, axis_names[axis]);
    file.create_dataset<double>(name.c_str(), {cells});
    file.write(name.c_str(), {0}, {cells}, centres.data());
  }
  for (const char* name : field_names) {
    file.create_dataset<Real>(name, dataset_shape(first_block.grid()));
  }
}

}  // namespace

template <class Real>
void write_snapshot(const std::filesystem::path& path, const SnapshotLabel& label,
                    const ExecutionSpace& space, const Communicator& ranks,
                    const Decomposition& block, const Field<Real>& state) {
  for (int turn = 0; turn < ranks.size(); ++turn) {
    ranks.on_rank(turn, [&] {
      if (turn == 0) require_disk_space(path, snapshot_bytes<Real>(block.grid(), label));
      Hdf5File file(path, turn == 0 ? Hdf5File::Mode::create : Hdf5File::Mode::update);
      if (turn == 0) write_outline<Real>(file, label, block);
      const FieldTransfer<Real> transfer(space, block);
      for (int c = 0; c < slot::count; ++c) transfer.write(state, c, file, field_names[c]);
      file.close();
    });
  }
}

template void write_snapshot(const std::filesystem::path&, const SnapshotLabel&,
                             const ExecutionSpace&, const Communicator&, const Decomposition&,
                             const Field<float>&);
template void write_snapshot(const std::filesystem::path&, const SnapshotLabel&,
                             const ExecutionSpace&, const Communicator&, const Decomposition&,
                             const Field<double>&);

}  // namespace kmiso::detail
