// Moves a block's interior cells between a field and a dataset of the whole grid.
#pragma once

#include "kmiso/core/decomposition.hpp"
#include "kmiso/core/field.hpp"
#include "kmiso/core/hdf5_file.hpp"

namespace kmiso {

/// (nz, ny, nx)
Hdf5File::Shape dataset_shape(const Grid& grid);

/// It holds one component densely, on the device and on the host.
template <class Real>
class FieldTransfer {
 public:
  FieldTransfer(const ExecutionSpace& space, const Decomposition& block);

  void write(const Field<Real>& field, int component, Hdf5File& file, const char* dataset) const;
  void read(const Hdf5File& file, const char* dataset, const Field<Real>& field,
            int component) const;

 private:
  ExecutionSpace space_;
  Hdf5File::Shape first_;
  Hdf5File::Shape shape_;
  Kokkos::View<Real*, MemorySpace> dense_;
  decltype(Kokkos::create_mirror_view(dense_)) on_host_;
};

extern template class FieldTransfer<float>;
extern template class FieldTransfer<double>;

}  // namespace kmiso
