#include "kmiso/radiation/sweeper.hpp"

#include <algorithm>
#include <cmath>

#include "kmiso/core/error.hpp"
#include "kmiso/core/packed_loops.hpp"
#include "kmiso/core/site.hpp"
#include "kmiso/radiation/plane_run.hpp"

namespace kmiso::detail {
namespace {

/// Steps between two sums of the moments. The buffer takes about a word for each cell of the block,
/// or less. A CPU needs its caches more than it needs few launches; a GPU can spare 2²¹ words.
int run_length(const RayFamily& family, int cells) {
  const int count = static_cast<int>(family.rays.size());
  const int length = std::clamp(cells / count, 1, family.is_staged || on_device ? 16 : 1);
  if (!on_device) return length;
  constexpr std::int64_t spare_words = 1 << 21;
  const auto spared = static_cast<int>(spare_words / (family.layers() * family.plane_size));
  return std::clamp(spared, length, cells);
}

/// The path from one plane of an axis to the next.
double path_across(const Grid& grid, const Ray& ray, int axis) {
  return grid[axis].active() ? grid[axis].spacing() / std::abs(ray.direction[axis]) : HUGE_VAL;
}

int marching_axis(const Grid& grid, const Ray& ray) {
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    if (path_across(grid, ray, other) < path_across(grid, ray, axis)) axis = other;
  }
  require_crossing(grid, ray);
  return axis;
}

std::vector<RayFamily> families_of(const Decomposition& block, const std::vector<Ray>& rays) {
  const Layout layout = layout_of<double>(block);
  const Box nodes = node_box(layout);
  std::vector<RayFamily> families;
  for (int order = 0; order < layout.dimensions(); ++order) {
    RayFamily family{};
    family.axis = layout.axis_of(order);
    family.row_axis = layout.axis_of(order == 0 ? 1 : 0);
    family.column_axis = 3 - family.axis - family.row_axis;
    for (const bool is_backward : {false, true}) {
      family.forward_count = static_cast<int>(family.rays.size());
      for (int n = 0; n < std::ssize(rays); ++n) {
        if (marching_axis(block.grid(), rays[n]) != family.axis) continue;
        if ((rays[n].direction[family.axis] < 0) == is_backward) family.rays.push_back(n);
      }
    }
    if (family.rays.empty()) continue;
    family.is_staged = order == 0;
    family.pitch = nodes.extent(family.row_axis);
    // An odd number of cache lines keeps the planes in different cache sets.
    family.plane_size = (family.pitch * nodes.extent(family.column_axis) + 15) / 32 * 32 + 16;
    if (layout.dimensions() == 1) family.plane_size = 1;
    family.depth = 1 + run_length(family, layout.cells(family.axis));
    families.push_back(family);
  }
  return families;
}

template <class Real>
RayPlan<Real> plan_of(const Grid& grid, const std::vector<Ray>& rays, int n,
                      const RayFamily& family) {
  const Ray& ray = rays[n];
  const double path = path_across(grid, ray, family.axis);
  RayPlan<Real> plan{};
  for (int way = 0; way < 2; ++way) {
    const int axis = way == 0 ? family.row_axis : family.column_axis;
    plan.upwind[way] = !grid[axis].active() ? 0 : ray.direction[axis] < 0 ? 1 : -1;
    plan.shares[way] = static_cast<Real>(path / path_across(grid, ray, axis));
  }
  plan.half_path = static_cast<Real>(path / 2);
  std::ranges::copy(moment_weights<Real>(ray), plan.moments);
  for (int axis = 0; axis < 3; ++axis) {
    plan.is_backward[axis] = ray.direction[axis] < 0 ? 1 : 0;
    plan.slots[axis] = face_slot(rays, n, axis);
  }
  return plan;
}

/// One family's way through the block.
template <class Real>
struct March {
  const ExecutionSpace& space;
  const Decomposition& block;
  const RayFamily& family;
  const RayPlan<Real>* plans;
  const Field<Real>& field;
  Real* buffer;

  int count() const { return static_cast<int>(family.rays.size()); }
  int cells(int axis) const { return block.cells()[axis]; }

  bool wraps(int axis) const {
    return axis != family.axis && block.ranks()[axis] == 1 && block.grid()[axis].periodic;
  }

  bool passes_on(int axis) const {
    return !wraps(axis) &&
           (block.neighbour(axis, Side::lower) || block.neighbour(axis, Side::upper));
  }

  Course course(bool is_backward) const { return {family.axis, cells(family.axis), is_backward}; }
  Box nodes() const { return node_box(field.layout()); }

  /// A few rows on, which a CPU's prefetcher does not foresee.
  std::int64_t lead() const {
    return field.layout().stride(family.is_staged ? family.row_axis : family.column_axis) *
           (family.is_staged ? 4 : 1);
  }

  /// The first run of steps has one more, since there is no plane before it to keep.
  Planes<Real> planes_of(int run) const {
    const int length = family.depth - 1;
    Planes<Real> planes{buffer, {}, family.depth * family.plane_size};
    planes.strides[family.axis] = run % 2 == 0 ? family.plane_size : -family.plane_size;
    planes.strides[family.row_axis] = 1;
    planes.strides[family.column_axis] = family.pitch;
    const auto& [i, j, k] = nodes().with(family.axis, (run + run % 2) * length, 0).begin;
    planes.origin -= planes.at(0, i, j, k) - buffer;
    return planes;
  }

  void run(const typename Sweeper<Real>::Faces& entries, const typename Sweeper<Real>::Faces& exits,
           bool finds_moments) const {
    for (int run = 0, first = 0; first <= cells(family.axis); ++run) {
      const int end = std::min((run + 1) * (family.depth - 1), cells(family.axis)) + 1;
      const Planes<Real> planes = planes_of(run);
      const Box steps = nodes().with(family.axis, first, end);
      for (int direction = 0; direction < 2 && family.is_staged; ++direction) {
        declare_traffic(4 * steps.size() * std::int64_t{sizeof(Real)});
        for_each("kmiso::transfer::stage", space, steps,
                 StageKernel<Real>{planes, field.const_span(), course(direction == 1),
                                   count() + 2 * direction, lead()});
      }
      // Where two faces meet, that of the earlier axis counts.
      for (int face = 2; face >= 0; --face) {
        if (cells(face) > 1 && !wraps(face)) copy_face(planes, steps, entries[face], 0);
      }
      compute_planes(planes, std::max(first, 1), end);
      for (int face = 0; face < 3; ++face) {
        if (passes_on(face)) copy_face(planes, steps, exits[face], cells(face));
      }
      if (finds_moments) add_moments(planes, steps);
      first = end;
    }
  }

  void copy_face(const Planes<Real>& planes, const Box& steps, const FaceSpan<Real>& face,
                 int face_step) const {
    Box part = steps.with(face.axis, face_step, face_step + 1);
    if (face.axis == family.axis) part = overlap(part, steps);
    if (part.size() == 0) return;
    for_each("kmiso::transfer::faces", space, part, count(),
             FaceKernel<Real>{
                 planes, plans, face, family.axis, {cells(0), cells(1), cells(2)}, face_step == 0});
  }

  PlaneKernel<Real> plane_kernel(const Planes<Real>& planes, int step) const {
    const auto corner = [&](int layer, int at) {
      const auto& [i, j, k] = nodes().with(family.axis, at, 0).begin;
      return planes.at(layer, i, j, k);
    };
    const auto medium_at = [&](int direction, int at) -> const Real* {
      if (family.is_staged) return corner(count() + 2 * direction, at);
      const auto& [i, j, k] = nodes().with(family.axis, at, 0).begin;
      const auto [x, y, z] = course(direction == 1)(i, j, k);
      return &field.span()(light::absorption, x, y, z);
    };
    const Layout& layout = field.layout();
    return {plans,
            {medium_at(0, step), medium_at(0, step - 1)},
            {medium_at(1, step), medium_at(1, step - 1)},
            family.is_staged ? family.pitch : layout.stride(family.column_axis),
            family.is_staged ? planes.between_layers : layout.component_stride(),
            corner(0, step),
            corner(0, step - 1),
            family.pitch,
            planes.between_layers,
            family.forward_count,
            cells(family.row_axis),
            cells(family.column_axis),
            wraps(family.row_axis),
            wraps(family.column_axis)};
  }

  void compute_planes(const Planes<Real>& planes, int first, int end) const {
    constexpr const char* label = "kmiso::transfer::plane";
    const Box plane{{0, 0, 0}, {cells(family.row_axis), count(), cells(family.column_axis)}};
    const int most = on_device ? PlaneRun<Real>::longest(plane.end[2]) : 1;
    for (int step = first; step < end; step += most) {
      const int steps = std::min(most, end - step);
      declare_traffic(plane.size() / count() * (2 * count() + 8) * steps *
                      std::int64_t{sizeof(Real)});
      if constexpr (on_device) {
        PlaneRun<Real>(plane_kernel(planes, step), count(), steps).launch(label, space);
      } else {
        for_each_packed<Real>(label, space, plane, 0, plane_kernel(planes, step));
      }
    }
  }

  void add_moments(const Planes<Real>& planes, const Box& steps) const {
    for (const bool is_backward : {false, true}) {
      const MomentKernel<Real> kernel{planes,
                                      plans,
                                      field.span(),
                                      course(is_backward),
                                      is_backward ? family.forward_count : 0,
                                      is_backward ? count() : family.forward_count,
                                      lead()};
      if (kernel.first_ray == kernel.end_ray) continue;
      declare_traffic((8 + kernel.end_ray - kernel.first_ray) * steps.size() *
                      std::int64_t{sizeof(Real)});
      if (family.is_staged) {
        for_each("kmiso::transfer::moments", space, steps, kernel);
      } else {
        for_each_packed<Real>("kmiso::transfer::moments", space, steps, family.row_axis, kernel);
      }
    }
  }
};

}  // namespace

void require_crossing(const Grid& grid, const Ray& ray) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(path_across(grid, ray, axis))) return;
  }
  throw InputError("a ray runs along an inactive axis, as that of rt.num_rays: 1 does without z");
}

int face_slot(const std::vector<Ray>& rays, int ray, int axis) {
  const auto order = [&](int n) { return std::pair(rays[n].direction[axis] < 0, n); };
  int slot = 0;
  for (int other = 0; other < std::ssize(rays); ++other) slot += order(other) < order(ray) ? 1 : 0;
  return slot;
}

template <class Real>
std::int64_t Sweeper<Real>::buffer_size(const Decomposition& block, const std::vector<Ray>& rays) {
  std::int64_t size = 0;
  for (const RayFamily& family : families_of(block, rays))
    size = std::max(size, family.buffer_size());
  return size;
}

template <class Real>
Sweeper<Real>::Sweeper(const ExecutionSpace& space, const Decomposition& block,
                       const std::vector<Ray>& rays)
    : space_(space),
      block_(block),
      families_(families_of(block, rays)),
      buffer_(Kokkos::view_alloc(space, std::string("kmiso::transfer::planes")),
              buffer_size(block, rays)) {
  std::vector<RayPlan<Real>> plans;
  for (const RayFamily& family : families_) {
    for (const int ray : family.rays)
      plans.push_back(plan_of<Real>(block.grid(), rays, ray, family));
  }
  plans_ = for_kernels("kmiso::transfer::rays", plans, space);
}

template <class Real>
void Sweeper<Real>::sweep(const Field<Real>& field, const Faces& entries, const Faces& exits,
                          bool finds_moments) const {
  if (finds_moments) Kokkos::deep_copy(space_, field.slice(light::mean_intensity, 4).storage(), 0);
  const RayPlan<Real>* plans = plans_.data();
  for (const RayFamily& family : families_) {
    const March<Real> march{space_, block_, family, plans, field, buffer_.data()};
    if (finds_moments || march.passes_on(0) || march.passes_on(1) || march.passes_on(2)) {
      march.run(entries, exits, finds_moments);
    }
    plans += family.rays.size();
  }
}

template class Sweeper<float>;
template class Sweeper<double>;

}  // namespace kmiso::detail
