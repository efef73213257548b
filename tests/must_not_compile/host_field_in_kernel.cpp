#include "kmiso/core/field.hpp"
#include "kmiso/core/loops.hpp"

#ifdef KMISO_MAKE_MISTAKE
using Space = Kokkos::HostSpace;
#else
using Space = kmiso::MemorySpace;
#endif

void clear(const kmiso::Field<double, Space>& field) {
  const auto values = field.span();
  kmiso::for_each(
      "clear", kmiso::ExecutionSpace(), field.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = 0; });
}
