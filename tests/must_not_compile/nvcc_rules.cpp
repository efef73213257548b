#include "kmiso/core/field.hpp"
#include "kmiso/core/loops.hpp"

#ifdef MISTAKE_host_field_in_kernel
using Space = Kokkos::HostSpace;
#else
using Space = kmiso::MemorySpace;
#endif

#ifdef MISTAKE_host_function_in_kernel
inline double profile(int i) { return i; }
#else
KOKKOS_INLINE_FUNCTION double profile(int i) { return i; }
#endif

class Ramp {
#ifndef MISTAKE_lambda_in_private_member
 public:
#endif
  static void fill(const kmiso::Field<double, Space>& field);
};

void Ramp::fill(const kmiso::Field<double, Space>& field) {
  const auto values = field.span();
  kmiso::for_each(
      "ramp", kmiso::ExecutionSpace(), field.layout().interior(),
      KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = profile(i); });
}
