#include "kmiso/storage/miso_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kmiso/core/files.hpp"
#include "kmiso/physics/slots.hpp"

namespace kmiso::detail {
namespace {

constexpr std::int64_t header_bytes = sizeof(std::uint32_t);

/// The cells of a file, with or without its ghosts, in the indices of this rank's block.
Box cells_of(const MisoBlock& saved, const Decomposition& own, bool with_ghosts) {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    const int ghosts = with_ghosts ? saved.ghosts[axis] : 0;
    box.begin[axis] = saved.offset[axis] - own.offset()[axis] - ghosts;
    box.end[axis] = box.begin[axis] + saved.cells[axis] + 2 * ghosts;
  }
  return box;
}

/// Calls visit(place in the file's array, place in the piece, count) for each run of cells that is
/// contiguous in both. z is the fastest axis.
template <class Visit>
void for_each_run(const Box& stored, const Box& piece, const Visit& visit) {
  const bool has_whole_rows = piece.extent(2) == stored.extent(2);
  const int rows = has_whole_rows ? piece.extent(1) : 1;
  const int planes = has_whole_rows && rows == stored.extent(1) ? piece.extent(0) : 1;
  const std::int64_t count = std::int64_t{planes} * rows * piece.extent(2);
  std::int64_t done = 0;
  for (int i = piece.begin[0]; i < piece.end[0]; i += planes) {
    for (int j = piece.begin[1]; j < piece.end[1]; j += rows, done += count) {
      const std::int64_t row =
          std::int64_t{i - stored.begin[0]} * stored.extent(1) + (j - stored.begin[1]);
      visit(row * stored.extent(2) + (piece.begin[2] - stored.begin[2]), done, count);
    }
  }
}

template <class Value>
Value decode(const std::byte* bytes, bool is_swapped) {
  std::array<std::byte, sizeof(Value)> raw{};
  std::copy_n(bytes, raw.size(), raw.begin());
  if (is_swapped) std::ranges::reverse(raw);
  return std::bit_cast<Value>(raw);
}

/// One rank's file of one output.
class FieldFile {
 public:
  FieldFile(const std::filesystem::path& path, const Box& stored, bool is_swapped)
      : file_(path, File::Mode::read), stored_(stored), is_swapped_(is_swapped) {
    std::array<std::byte, header_bytes> header{};
    file_.read(0, header);
    width_ = decode<std::uint32_t>(header.data(), is_swapped);
    if (width_ != sizeof(float) && width_ != sizeof(double)) {
      throw RunError(fmt::format("{} claims {} bytes a value", path.string(), width_));
    }
    const std::int64_t expected = header_bytes + slot::count * width_ * stored.size();
    if (file_.size() == expected) return;
    throw RunError(fmt::format("{} has {} bytes, not {}", path.string(), file_.size(), expected));
  }

  void read(int component, const Box& piece, double* values) const {
    std::vector<std::byte> bytes(piece.size() * width_);
    for_each_run(stored_, piece, [&](std::int64_t place, std::int64_t done, std::int64_t count) {
      file_.read(header_bytes + (component * stored_.size() + place) * width_,
                 std::span(bytes).subspan(done * width_, count * width_));
    });
    for (std::int64_t n = 0; n < piece.size(); ++n) {
      values[n] = width_ == sizeof(float) ? decode<float>(&bytes[n * width_], is_swapped_)
                                          : decode<double>(&bytes[n * width_], is_swapped_);
    }
  }

 private:
  File file_;
  Box stored_;
  bool is_swapped_;
  std::int64_t width_ = 0;
};

}  // namespace

template <class Real>
void read_miso_fields(const MisoFolder& folder, std::int64_t number, const Site& site,
                      const FieldTransfer<Real>& transfer, const Field<Real>& state) {
  site.ranks.together([&] {
    for (const MisoBlock& block : folder.blocks()) {
      const Box shared = overlap(cells_of(block, site.block, false), state.layout().interior());
      if (shared.size() == 0) continue;
      const FieldFile file(folder.field_file(number, block.rank), cells_of(block, site.block, true),
                           folder.has_foreign_byte_order());
      for (int c = 0; c < slot::count; ++c) {
        for (const Box& piece : transfer.pieces(shared, Fastest::z)) {
          transfer.scatter(state, c, piece, Fastest::z,
                           [&](double* values) { file.read(c, piece, values); });
        }
      }
    }
  });
}

template <class Real>
void write_miso_fields(const MisoFolder& folder, std::int64_t number, const Site& site,
                       const FieldTransfer<Real>& transfer, const Field<Real>& state) {
  constexpr std::int64_t width = sizeof(Real);
  const std::filesystem::path path = folder.field_file(number, 0);
  const Box stored = cells_of(folder.whole_block(), site.block, true);
  Box own = state.layout().interior();
  for (int axis = 0; axis < 3; ++axis) {
    const int place = site.block.place()[axis];
    if (place == 0) own.begin[axis] = stored.begin[axis];
    if (place + 1 == site.block.ranks()[axis]) own.end[axis] = stored.end[axis];
  }
  site.ranks.on_rank(0, [&] {
    const std::array header = {static_cast<std::uint32_t>(width)};
    File(unfinished(path), File::Mode::create).write(0, std::as_bytes(std::span(header)));
  });
  // Ranks on different hosts would share pages of the file, so they take turns.
  for (int turn = 0; turn < site.ranks.size(); ++turn) {
    site.ranks.on_rank(turn, [&] {
      const File file(unfinished(path), File::Mode::update);
      for (int c = 0; c < slot::count; ++c) {
        for (const Box& piece : transfer.pieces(own, Fastest::z)) {
          const Real* const values = transfer.template gather<Real>(state, c, piece, Fastest::z);
          for_each_run(stored, piece,
                       [&](std::int64_t place, std::int64_t done, std::int64_t count) {
                         file.write(header_bytes + (c * stored.size() + place) * width,
                                    std::as_bytes(std::span(values + done, count)));
                       });
        }
      }
      file.flush();
    });
  }
  site.ranks.on_rank(0, [&] { publish(path); });
}

template void read_miso_fields(const MisoFolder&, std::int64_t, const Site&,
                               const FieldTransfer<float>&, const Field<float>&);
template void read_miso_fields(const MisoFolder&, std::int64_t, const Site&,
                               const FieldTransfer<double>&, const Field<double>&);
template void write_miso_fields(const MisoFolder&, std::int64_t, const Site&,
                                const FieldTransfer<float>&, const Field<float>&);
template void write_miso_fields(const MisoFolder&, std::int64_t, const Site&,
                                const FieldTransfer<double>&, const Field<double>&);

}  // namespace kmiso::detail
