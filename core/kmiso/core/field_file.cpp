#include "kmiso/core/field_file.hpp"

#include "kmiso/core/loops.hpp"

namespace kmiso {

Hdf5File::Shape dataset_shape(const Grid& grid) {
  return {grid[2].cells, grid[1].cells, grid[0].cells};
}

template <class Real>
FieldTransfer<Real>::FieldTransfer(const ExecutionSpace& space, const Decomposition& block)
    : space_(space),
      first_(block.offset().rbegin(), block.offset().rend()),
      shape_(block.cells().rbegin(), block.cells().rend()),
      dense_(
          Kokkos::view_alloc(space, Kokkos::WithoutInitializing, std::string("kmiso::io::dense")),
          shape_[0] * shape_[1] * shape_[2]),
      on_host_(Kokkos::create_mirror_view(dense_)) {}

template <class Real>
void FieldTransfer<Real>::write(const Field<Real>& field, int component, Hdf5File& file,
                                const char* dataset) const {
  const Box box = field.layout().interior();
  const auto values = field.const_span();
  Real* const dense = dense_.data();
  for_each(
      "kmiso::io::gather", space_, box, KOKKOS_LAMBDA(int i, int j, int k) {
        dense[box.position(i, j, k)] = values(component, i, j, k);
      });
  Kokkos::deep_copy(space_, on_host_, dense_);
  fence("kmiso::io::before_write", space_);
  file.write(dataset, first_, shape_, on_host_.data());
}

template <class Real>
void FieldTransfer<Real>::read(const Hdf5File& file, const char* dataset, const Field<Real>& field,
                               int component) const {
  file.read(dataset, first_, shape_, on_host_.data());
  Kokkos::deep_copy(space_, dense_, on_host_);
  const Box box = field.layout().interior();
  const auto values = field.span();
  const Real* const dense = dense_.data();
  for_each(
      "kmiso::io::scatter", space_, box, KOKKOS_LAMBDA(int i, int j, int k) {
        values(component, i, j, k) = dense[box.position(i, j, k)];
      });
  fence("kmiso::io::after_read", space_);
}

template class FieldTransfer<float>;
template class FieldTransfer<double>;

}  // namespace kmiso
