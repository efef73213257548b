// The kernels of a family of rays. They count planes by *steps* from each ray's entry, so one
// launch serves both directions.
#pragma once

#include "kmiso/radiation/characteristic.hpp"
#include "kmiso/radiation/sweeper.hpp"

namespace kmiso::detail {

/// The buffer of planes, during a run of steps. Each of its layers belongs to a ray, or to the
/// medium. Runs fill a layer upward and downward in turn, so the plane before a run is next to it.
template <class Real>
struct Planes {
  Real* origin;
  Vec3<std::int64_t> strides;  ///< By the step, and by the nodes of the other two axes.
  std::int64_t between_layers;

  KOKKOS_FORCEINLINE_FUNCTION Real* at(int layer, int i, int j, int k) const {
    return origin + layer * between_layers + i * strides.x + j * strides.y + k * strides.z;
  }
};

/// Turns a step along one axis into a node.
struct Course {
  Vec3<int> start;
  Vec3<int> signs;

  KOKKOS_FORCEINLINE_FUNCTION Course(int axis, int cells, bool is_backward)
      : start(with_component<int>({}, axis, is_backward ? cells - 1 : -1)),
        signs(with_component<int>({1, 1, 1}, axis, is_backward ? -1 : 1)) {}

  KOKKOS_FORCEINLINE_FUNCTION Vec3<int> operator()(int i, int j, int k) const {
    return start + Vec3<int>{signs.x * i, signs.y * j, signs.z * k};
  }
};

/// Computes one plane. Its indices are the place in a row, the ray and the row.
template <class Real>
struct PlaneKernel {
  /// The absorption in the plane and in the one before, from their lowest nodes.
  struct Medium {
    const Real* now;
    const Real* before;

    KOKKOS_FORCEINLINE_FUNCTION Medium next() const { return {now + (now - before), now}; }
  };

  const RayPlan<Real>* plans;
  Medium forward;
  Medium backward;
  std::int64_t medium_pitch;
  std::int64_t to_source;
  Real* now;
  const Real* before;
  std::int64_t pitch;
  std::int64_t between_rays;
  int forward_count;
  int length;  ///< Cells in a row.
  int rows;
  bool row_wraps;
  bool column_wraps;

  using HasTwoHalves = void;

  template <class T>
  struct Path {
    T depth;
    T entering;
    T first_source;
    T last_source;
  };

  /// A node, and the ways to its upwind neighbours, which are 0 along an inactive axis.
  struct Node {
    int along;
    int across;
    int place;
    int row;

    KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(std::int64_t row_pitch) const {
      return (row + (across < 0 ? 1 : 0)) * row_pitch + place + (along < 0 ? 1 : 0);
    }
  };

  /// Moves on to the next plane of the run.
  KOKKOS_FORCEINLINE_FUNCTION void advance() {
    forward = forward.next();
    backward = backward.next();
    const std::int64_t stride = now - before;
    before = now;
    now += stride;
  }

  KOKKOS_FORCEINLINE_FUNCTION Node node_of(int place, int ray, int row) const {
    return {plans[ray].upwind[0], plans[ray].upwind[1], place, row};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Path<T> begin(int place, int ray, int row) const {
    const RayPlan<Real>& plan = plans[ray];
    const Node node = node_of(place, ray, row);
    const auto behind = [&](const auto& load, const Real* plane, std::int64_t row_pitch) {
      const auto in_row = [&](const Real* own) {
        const T value = load(own);
        return simd::mul_add(simd::all<T>(plan.shares[0]), load(own + node.along) - value, value);
      };
      const Real* const own = plane + node.offset(row_pitch);
      const T near = in_row(own);
      return simd::mul_add(simd::all<T>(plan.shares[1]),
                           in_row(own + node.across * row_pitch) - near, near);
    };
    const auto fixed = [](const Real* source) { return simd::load<T>(source); };
    const auto written = [](const Real* source) { return simd::load_written<T>(source); };
    const Medium medium = ray < forward_count ? forward : backward;
    const Real* const here = medium.now + node.offset(medium_pitch);
    return {plan.half_path * (behind(fixed, medium.before, medium_pitch) + fixed(here)),
            behind(written, before + ray * between_rays, pitch),
            behind(fixed, medium.before + to_source, medium_pitch), fixed(here + to_source)};
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void end(int place, int ray, int row, const Path<T>& path) const {
    const T intensity =
        intensity_after(path.depth, path.entering, path.first_source, path.last_source);
    const Node node = node_of(place, ray, row);
    Real* const target = now + ray * between_rays + node.offset(pitch);
    store(target, intensity, place, node.along);
    if (column_wraps && row == (node.across < 0 ? rows - 1 : 0)) {
      store(target + node.across * rows * pitch, intensity, place, node.along);
    }
  }

  /// On a periodic axis with one block, the exit is also the entry, so that needs no iteration.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void store(Real* target, T intensity, int place, int along) const {
    simd::store(target, intensity);
    const int exit = (along < 0 ? length - 1 : 0) - place;
    if (row_wraps && exit >= 0 && exit < simd::width<T>)
      target[exit + along * length] = target[exit];
  }
};

/// Copies absorption and source into two layers.
template <class Real>
struct StageKernel {
  Planes<Real> planes;
  FieldSpan<const Real> field;
  Course course;
  int layer;
  std::int64_t lead;  ///< To the values that a CPU should start to fetch.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const auto [x, y, z] = course(i, j, k);
    KMISO_UNROLL
    for (int c = light::absorption; c <= light::source; ++c) {
      if (!on_device) simd::prefetch(&field(c, x, y, z) + lead);
      *planes.at(layer + c, i, j, k) = field(c, x, y, z);
    }
  }
};

/// Copies the entries of a face into the planes, or its exits out of them.
template <class Real>
struct FaceKernel {
  Planes<Real> planes;
  const RayPlan<Real>* plans;
  FaceSpan<Real> face;
  int axis;
  Vec3<int> cells;
  bool is_entry;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int ray, int i, int j, int k) const {
    const RayPlan<Real>& plan = plans[ray];
    const auto course = [&](int along) {
      return Course(along, component(cells, along), plan.is_backward[along] != 0);
    };
    const Vec3<int> place = face.axis == axis ? Vec3<int>{i, j, k} : course(face.axis)(i, j, k);
    Real& inside = *planes.at(ray, place.x, place.y, place.z);
    Real& outside = face(plan.slots[face.axis], course(axis)(i, j, k));
    (is_entry ? inside : outside) = is_entry ? outside : inside;
  }
};

/// Adds the rays of one direction to the moments.
template <class Real>
struct MomentKernel {
  Planes<Real> planes;
  const RayPlan<Real>* plans;
  FieldSpan<Real> field;
  Course course;
  int first_ray;
  int end_ray;
  std::int64_t lead;

  template <class T = Real>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    const auto [x, y, z] = course(i, j, k);
    Values<T, 4> sums;
    KMISO_UNROLL
    for (int m = 0; m < 4; ++m) {
      if (!on_device) simd::prefetch(&field(light::mean_intensity + m, x, y, z) + lead);
      sums[m] = simd::load<T>(&field(light::mean_intensity + m, x, y, z));
    }
    for (int ray = first_ray; ray < end_ray; ++ray) {
      const T intensity = simd::load<T>(planes.at(ray, i, j, k));
      KMISO_UNROLL
      for (int m = 0; m < 4; ++m) {
        sums[m] = simd::mul_add(simd::all<T>(plans[ray].moments[m]), intensity, sums[m]);
      }
    }
    KMISO_UNROLL
    for (int m = 0; m < 4; ++m) simd::store(&field(light::mean_intensity + m, x, y, z), sums[m]);
  }
};

}  // namespace kmiso::detail
