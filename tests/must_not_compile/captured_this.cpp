#include "kmiso/core/field.hpp"
#include "kmiso/core/loops.hpp"

struct Filler {
  kmiso::FieldSpan<double> values;
  double value;

  void fill(const kmiso::Box& box) const;
};

void Filler::fill(const kmiso::Box& box) const {
#ifdef MISTAKE_captured_this
  const auto body = KOKKOS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = value; };
#else
  const auto body = KOKKOS_CLASS_LAMBDA(int i, int j, int k) { values(0, i, j, k) = value; };
#endif
  kmiso::for_each("fill", kmiso::ExecutionSpace(), box, body);
}
