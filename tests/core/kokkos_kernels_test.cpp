#include <gtest/gtest.h>

#include <KokkosBlas1_dot.hpp>

#include "kmiso/core/field.hpp"

namespace kmiso {

TEST(KokkosKernels, WorksOnAFieldsStorage) {
  const ExecutionSpace space;
  const Field<double> field("field", space, Layout({5, 1, 1}, {2, 0, 0}, sizeof(double)), 1);
  Kokkos::deep_copy(field.storage(), 3.0);
  EXPECT_EQ(KokkosBlas::dot(field.storage(), field.storage()), 9 * field.storage().size());
}

}  // namespace kmiso
