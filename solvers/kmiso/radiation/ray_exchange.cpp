#include "kmiso/radiation/ray_exchange.hpp"

#include <algorithm>
#include <climits>

#include "kmiso/core/error.hpp"

namespace kmiso::detail {
namespace {

bool has_neighbours(const Decomposition& block, int axis) {
  return block.neighbour(axis, Side::lower) || block.neighbour(axis, Side::upper);
}

std::int64_t face_size(const Box& nodes, int axis) {
  return nodes.extent(axis) > 1 ? nodes.with(axis, 0, 1).size() : 0;
}

Side opposite(Side side) { return side == Side::lower ? Side::upper : Side::lower; }

template <class Real>
struct Difference {
  const Real* old;
  const Real* fresh;
  typename Peak<Real>::Recorder peak;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t n) const {
    if (old[n] == fresh[n]) return;
    peak.record(simd::abs(fresh[n] - old[n]) / simd::max(simd::abs(fresh[n]), simd::abs(old[n])));
  }
};

template <class Real>
struct Copy {
  Real* to;
  const Real* from;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t n) const { to[n] = from[n]; }
};

}  // namespace

template <class Real>
std::int64_t RayExchange<Real>::size(const Decomposition& block, std::int64_t rays, int bands) {
  const Box nodes = node_box(layout_of<Real>(block));
  const int messages = block.ranks() == RankLayout{1, 1, 1} ? 1 : 2;
  std::int64_t total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    total += rays * face_size(nodes, axis) * (has_neighbours(block, axis) ? bands + messages : 1);
  }
  return total;
}

template <class Real>
RayExchange<Real>::RayExchange(const Site& site, const Layout& layout, const std::vector<Ray>& rays,
                               int bands, HaloPath path)
    : site_(site), nodes_(node_box(layout)), bands_(bands) {
  std::int64_t shared_size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t each = face_size(nodes_, axis);
    std::int64_t& end = has_neighbours(site.block, axis) ? band_size_ : shared_size;
    starts_[axis] = end;
    end += std::ssize(rays) * each;
    if (!has_neighbours(site.block, axis)) continue;
    if (std::ssize(rays) * each > INT_MAX) {
      throw InputError("a block's face has too many rays for one MPI message: use more ranks");
    }
    const std::int64_t upward = each * std::ranges::count_if(rays, [&](const Ray& ray) {
                                  return ray.direction[axis] >= 0;
                                });
    inflows_.push_back({axis, Side::lower, starts_[axis], upward});
    inflows_.push_back({axis, Side::upper, starts_[axis] + upward, end - starts_[axis] - upward});
  }
  entries_ =
      decltype(entries_)(Kokkos::view_alloc(site.space, std::string("kmiso::transfer::entries")),
                         bands * band_size_ + shared_size);
  const bool is_alone = site.ranks.size() == 1;
  exits_ =
      MessageBuffer<Real>("kmiso::transfer::exits", site.space, (is_alone ? 1 : 2) * band_size_,
                          is_alone ? HaloPath::device : choose_path(path));
}

template <class Real>
typename RayExchange<Real>::Faces RayExchange<Real>::entries(int band) const {
  Faces faces = exits();
  for (int axis = 0; axis < 3; ++axis) {
    faces[axis].values = entries_.data() + starts_[axis] +
                         (has_neighbours(site_.block, axis) ? band : bands_) * band_size_;
  }
  return faces;
}

template <class Real>
typename RayExchange<Real>::Faces RayExchange<Real>::exits() const {
  Faces faces{};
  for (int axis = 0; axis < 3; ++axis) {
    faces[axis] = {has_neighbours(site_.block, axis) ? exits_.data() + starts_[axis] : nullptr,
                   nodes_.with(axis, 0, 1), axis};
  }
  return faces;
}

template <class Real>
Kokkos::View<Real*, MemorySpace> RayExchange<Real>::iterated_entries() const {
  return Kokkos::subview(entries_, std::pair(std::int64_t{0}, bands_ * band_size_));
}

template <class Real>
Real* RayExchange<Real>::fetched(const Inflow& inflow) const {
  return exits_.data() + inflow.first + (site_.block.ranks()[inflow.axis] > 1 ? band_size_ : 0);
}

template <class Real>
void RayExchange<Real>::fetch() const {
  if (site_.ranks.size() == 1) return;
  fence("kmiso::transfer::before_mpi", site_.space);
  const ProfilingRegion region("kmiso::transfer::mpi");
  std::array<MPI_Request, 12> requests{};
  int posted = 0;
  for (const Inflow& inflow : inflows_) {
    if (site_.block.ranks()[inflow.axis] == 1) continue;
    const int count = static_cast<int>(inflow.count);
    const int tag = 2 * inflow.axis + static_cast<int>(inflow.from);
    if (const auto upwind = site_.block.neighbour(inflow.axis, inflow.from)) {
      MPI_Irecv(fetched(inflow), count, mpi_type<Real>(), *upwind, tag, site_.ranks.handle(),
                &requests[posted++]);
    }
    if (const auto downwind = site_.block.neighbour(inflow.axis, opposite(inflow.from))) {
      MPI_Isend(exits_.data() + inflow.first, count, mpi_type<Real>(), *downwind, tag,
                site_.ranks.handle(), &requests[posted++]);
    }
  }
  MPI_Waitall(posted, requests.data(), MPI_STATUSES_IGNORE);
}

template <class Real>
void RayExchange<Real>::compare(int band, const Peak<Real>& change) const {
  fetch();
  for (const Inflow& inflow : inflows_) {
    if (!site_.block.neighbour(inflow.axis, inflow.from)) continue;
    launch("kmiso::transfer::compare", FlatPolicy(site_.space, 0, inflow.count),
           Difference<Real>{entries_.data() + band * band_size_ + inflow.first, fetched(inflow),
                            change.recorder()});
  }
}

template <class Real>
void RayExchange<Real>::adopt(int band) const {
  for (const Inflow& inflow : inflows_) {
    if (!site_.block.neighbour(inflow.axis, inflow.from)) continue;
    launch("kmiso::transfer::adopt", FlatPolicy(site_.space, 0, inflow.count),
           Copy<Real>{entries_.data() + band * band_size_ + inflow.first, fetched(inflow)});
  }
}

template class RayExchange<float>;
template class RayExchange<double>;

}  // namespace kmiso::detail
