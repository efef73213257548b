#pragma once

#include <numbers>
#include <vector>

#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/field.hpp"
#include "kmiso/radiation/nodes.hpp"
#include "kmiso/radiation/quadrature.hpp"

namespace kmiso::detail {

/// Where a ray's intensities lie in the FaceSpan of an axis.
int face_slot(const std::vector<Ray>& rays, int ray, int axis);
/// Throws InputError for a ray that crosses no active axis.
void require_crossing(const Grid& grid, const Ray& ray);

/// A ray's weights in the mean intensity and the flux.
template <class Real>
std::array<Real, 4> moment_weights(const Ray& ray) {
  const auto in_flux = [&](int axis) {
    return static_cast<Real>(4 * std::numbers::pi * ray.weight * ray.direction[axis]);
  };
  return {static_cast<Real>(ray.weight), in_flux(0), in_flux(1), in_flux(2)};
}

template <class Real>
struct RayPlan {
  Vec3<int> is_backward;
  Vec3<int> slots;
  int upwind[2];   ///< The way to a neighbour along a row, and across the rows of a plane.
  Real shares[2];  ///< Of these neighbours.
  Real half_path;
  Real moments[4];
};

/// The rays that cross the planes of one axis most often. They march through these together, from
/// both ends, and only a buffer of the latest planes holds their intensities.
struct RayFamily {
  int axis;
  int row_axis;
  int column_axis;
  std::vector<int> rays;  ///< The forward ones come first.
  int forward_count = 0;
  /// A plane across the unit-stride axis is scattered in memory, so its medium is copied.
  bool is_staged;
  int depth;  ///< The planes that the buffer holds of each ray.
  std::int64_t pitch;
  std::int64_t plane_size;

  /// One for each ray, and two for the staged medium of each direction.
  std::int64_t layers() const { return std::ssize(rays) + (is_staged ? 4 : 0); }
  std::int64_t buffer_size() const { return layers() * depth * plane_size; }
};

/// Traces rays through one block of a uniform grid.
template <class Real>
class Sweeper {
 public:
  using Faces = std::array<FaceSpan<Real>, 3>;

  Sweeper(const ExecutionSpace& space, const Decomposition& block, const std::vector<Ray>& rays);

  static std::int64_t buffer_size(const Decomposition& block, const std::vector<Ray>& rays);

  /// Takes the rays from their entries to the exits that have a neighbour, and perhaps sums them
  /// into the field's moments.
  void sweep(const Field<Real>& field, const Faces& entries, const Faces& exits,
             bool finds_moments) const;

 private:
  ExecutionSpace space_;
  Decomposition block_;
  std::vector<RayFamily> families_;
  Kokkos::View<RayPlan<Real>*, MemorySpace> plans_;  ///< Family by family.
  Kokkos::View<Real*, MemorySpace> buffer_;
};

extern template class Sweeper<float>;
extern template class Sweeper<double>;

}  // namespace kmiso::detail
