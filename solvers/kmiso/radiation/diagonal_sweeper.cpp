#include "kmiso/radiation/diagonal_sweeper.hpp"

#include "kmiso/core/loops.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/radiation/characteristic.hpp"

namespace kmiso::detail {
namespace {

/// A node's own diagonal, and the three behind it.
constexpr int kept_diagonals = 4;

/// The axis of the rows, that across them, and the one that the buffer leaves out.
Vec3<int> sweep_axes(const Layout& layout) {
  const int last = layout.dimensions() == 2 ? 1 : 2;
  return {layout.axis_of(0), layout.axis_of(3 - last), layout.axis_of(last)};
}

/// Rays that differ only along inactive axes share a sweep.
int octant_of(const Grid& grid, const Ray& ray) {
  int octant = 0;
  for (int axis = 0; axis < 3; ++axis)
    octant += grid[axis].active() && ray.direction[axis] < 0 ? 1 << axis : 0;
  return octant;
}

/// The rays of an octant, on the pieces of rows whose three numbers add up to `diagonal`. Nodes
/// count by steps from the corner where these rays enter. Vectors are along the sweep's axes.
template <class Real>
struct DiagonalKernel {
  const typename DiagonalSweeper<Real>::Plan* plans;
  int rays;
  Vec3<int> axes;
  Vec3<int> last_step;  ///< 0 along an inactive axis.
  Vec3<int> is_backward;
  Vec3<const Real*> per_gap;
  Vec3<std::int64_t> strides;  ///< Of a step.
  Real* corner;
  std::int64_t component_stride;
  Vec3<FaceSpan<Real>> entries;  ///< Along x, y and z, as the exits.
  Vec3<FaceSpan<Real>> exits;
  Real* buffer;
  int piece_length;
  int diagonal;
  bool finds_moments;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int pieces = last_step.x / piece_length + 1;
    const int piece = static_cast<int>(item % pieces);
    const int row = static_cast<int>(item / pieces);
    const int plane = diagonal - piece - row;
    if (plane < 0 || plane > last_step.z) return;
    const int end = simd::min((piece + 1) * piece_length, last_step.x + 1);
    for (int place = piece * piece_length; place < end; ++place) visit({place, row, plane}, piece);
  }

  /// Where the first ray's intensity at a node is kept.
  KOKKOS_FORCEINLINE_FUNCTION Real* kept(const Vec3<int>& step, int piece) const {
    const int slot = (piece + step.y + step.z) & (kept_diagonals - 1);
    return buffer + (std::int64_t{slot} * (last_step.y + 1) + step.y) * rays * (last_step.x + 1) +
           step.x;
  }

  KOKKOS_FORCEINLINE_FUNCTION void visit(const Vec3<int>& step, int piece) const {
    Real* const here = corner + step.x * strides.x + step.y * strides.y + step.z * strides.z;
    Real* const own = kept(step, piece);
    const std::int64_t between_rays = last_step.x + 1;
    Vec3<int> node;
    int entry_axis = 3;  // Where two faces meet, that of the earlier axis counts.
    KMISO_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (last_step[a] == 0) continue;
      node = with_component(node, axes[a],
                            is_backward[a] != 0 ? last_step[a] - 1 - step[a] : step[a] - 1);
      if (step[a] == 0) entry_axis = simd::min(entry_axis, axes[a]);
    }
    // Read first, so that a GPU waits for these while it traces.
    Values<Real, 4> moments;
    KMISO_UNROLL
    for (int m = 0; m < 4; ++m)
      moments[m] = finds_moments ? here[(light::mean_intensity + m) * component_stride] : 0;
    if (entry_axis == 3) trace(step, piece, here, own);
    KMISO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for (int ray = 0; ray < rays && axis == entry_axis; ++ray) {
        own[ray * between_rays] = entries[axis](plans[ray].slots[axis], node);
      }
    }
    KMISO_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int a = axes.x == axis ? 0 : axes.y == axis ? 1 : 2;
      if (exits[axis].values == nullptr || component(step, a) != component(last_step, a)) continue;
      for (int ray = 0; ray < rays; ++ray)
        exits[axis](plans[ray].slots[axis], node) = own[ray * between_rays];
    }
    if (!finds_moments) return;
    for (int ray = 0; ray < rays; ++ray) {
      KMISO_UNROLL
      for (int m = 0; m < 4; ++m)
        moments[m] = simd::mul_add(plans[ray].moments[m], own[ray * between_rays], moments[m]);
    }
    KMISO_UNROLL
    for (int m = 0; m < 4; ++m) here[(light::mean_intensity + m) * component_stride] = moments[m];
  }

  KOKKOS_FORCEINLINE_FUNCTION void trace(const Vec3<int>& step, int piece, const Real* here,
                                         Real* own) const {
    Vec3<Real> closeness;
    KMISO_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (last_step[a] > 0)
        closeness[a] = per_gap[a][is_backward[a] != 0 ? last_step[a] - step[a] : step[a] - 1];
    }
    // The bits of a corner's number say along which axes it is a step behind.
    Values<Real, 8> absorption;
    Values<Real, 8> source;
    Values<const Real*, 8> intensity;
    KMISO_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Vec3<int> back{n & 1, last_step.y > 0 ? n >> 1 & 1 : 0, last_step.z > 0 ? n >> 2 : 0};
      const Real* const there = here - back.x * strides.x - back.y * strides.y - back.z * strides.z;
      absorption[n] = there[light::absorption * component_stride];
      source[n] = there[light::source * component_stride];
      intensity[n] = kept(step - back, step.x - back.x < piece * piece_length ? piece - 1 : piece);
    }
    for (int ray = 0; ray < rays; ++ray) {
      const Vec3<Real> rates{plans[ray].speeds.x * closeness.x, plans[ray].speeds.y * closeness.y,
                             plans[ray].speeds.z * closeness.z};
      const Real fastest = simd::max(simd::max(rates.x, rates.y), rates.z);
      const Real path = simd::reciprocal(fastest);
      const auto share = [&](int a, int is_behind) {
        const Real behind = rates[a] == fastest ? 1 : simd::min(rates[a] * path, Real(1));
        return is_behind != 0 ? behind : 1 - behind;
      };
      const std::int64_t own_ray = std::int64_t{ray} * (last_step.x + 1);
      own[own_ray] = 0;  // Corners along an inactive axis read it, with no weight.
      Vec3<Real> upwind;
      KMISO_UNROLL
      for (int n = 1; n < 8; ++n) {
        upwind = scale_add(share(0, n & 1) * (share(1, n & 2) * share(2, n & 4)),
                           {absorption[n], source[n], intensity[n][own_ray]}, upwind);
      }
      own[own_ray] =
          intensity_after(path / 2 * (upwind.x + absorption[0]), upwind.z, upwind.y, source[0]);
    }
  }
};

}  // namespace

template <class Real>
std::int64_t DiagonalSweeper<Real>::buffer_size(const Decomposition& block,
                                                const std::vector<Ray>& rays) {
  std::array<std::int64_t, 8> counts{};
  for (const Ray& ray : rays) ++counts[octant_of(block.grid(), ray)];
  const Layout layout = layout_of<double>(block);
  return kept_diagonals * std::ranges::max(counts) *
         node_box(layout).with(sweep_axes(layout).z, 0, 1).size();
}

template <class Real>
DiagonalSweeper<Real>::DiagonalSweeper(const ExecutionSpace& space, const Decomposition& block,
                                       const std::vector<Ray>& rays)
    : space_(space),
      buffer_(Kokkos::view_alloc(space, std::string("kmiso::transfer::diagonals")),
              buffer_size(block, rays)) {
  const Vec3<int> axes = sweep_axes(layout_of<double>(block));
  std::vector<Plan> plans;
  for (int octant = 0; octant < 8; ++octant) {
    for (int n = 0; n < std::ssize(rays); ++n) {
      if (octant_of(block.grid(), rays[n]) != octant) continue;
      require_crossing(block.grid(), rays[n]);
      Plan& plan = plans.emplace_back();
      for (int a = 0; a < 3; ++a) {
        plan.speeds[a] = static_cast<Real>(std::abs(rays[n].direction[axes[a]]));
        plan.slots[a] = face_slot(rays, n, a);
      }
      std::ranges::copy(moment_weights<Real>(rays[n]), plan.moments);
    }
    octant_starts_[octant + 1] = static_cast<int>(plans.size());
  }
  plans_ = for_kernels("kmiso::transfer::rays", plans, space);
  for (int a = 0; a < 3; ++a) {
    const GridAxis& along = block.grid()[axes[a]];
    std::vector<Real> inverses(block.cells()[axes[a]]);
    for (int n = 0, cell = block.offset()[axes[a]]; n < std::ssize(inverses); ++n, ++cell) {
      inverses[n] = static_cast<Real>(1 / (along.centre(cell) - along.centre(cell - 1)));
    }
    per_gap_[a] = for_kernels("kmiso::transfer::gaps", inverses, space);
  }
}

template <class Real>
void DiagonalSweeper<Real>::sweep(const Field<Real>& field, const Faces& entries,
                                  const Faces& exits, bool finds_moments) const {
  if (finds_moments) Kokkos::deep_copy(space_, field.slice(light::mean_intensity, 4).storage(), 0);
  const Layout& layout = field.layout();
  DiagonalKernel<Real> kernel{};
  kernel.axes = sweep_axes(layout);
  kernel.component_stride = layout.component_stride();
  kernel.entries = {entries[0], entries[1], entries[2]};
  kernel.exits = {exits[0], exits[1], exits[2]};
  kernel.buffer = buffer_.data();
  kernel.piece_length = on_device ? 1 : layout.cells(kernel.axes.x) + 1;
  kernel.finds_moments = finds_moments;
  for (int octant = 0; octant < 8; ++octant) {
    kernel.plans = plans_.data() + octant_starts_[octant];
    kernel.rays = octant_starts_[octant + 1] - octant_starts_[octant];
    if (kernel.rays == 0) continue;
    kernel.corner = field.origin(0);
    for (int a = 0; a < 3; ++a) {
      const int axis = kernel.axes[a];
      kernel.last_step[a] = layout.ghosts(axis) > 0 ? layout.cells(axis) : 0;
      kernel.is_backward[a] = octant >> axis & 1;
      kernel.per_gap[a] = per_gap_[a].data();
      kernel.strides[a] = (1 - 2 * kernel.is_backward[a]) * layout.stride(axis);
      if (kernel.last_step[a] > 0)
        kernel.corner += (kernel.is_backward[a] * kernel.last_step[a] - 1) * layout.stride(axis);
    }
    const auto [places, rows, planes] = kernel.last_step;
    const std::int64_t pieces = places / kernel.piece_length + 1;
    for (kernel.diagonal = 0; kernel.diagonal < pieces + rows + planes; ++kernel.diagonal) {
      const std::int64_t first_row =
          std::max<std::int64_t>(kernel.diagonal + 1 - pieces - planes, 0);
      launch("kmiso::transfer::diagonal",
             FlatPolicy(space_, first_row * pieces, (std::min(kernel.diagonal, rows) + 1) * pieces),
             kernel);
    }
  }
}

template class DiagonalSweeper<float>;
template class DiagonalSweeper<double>;

}  // namespace kmiso::detail
