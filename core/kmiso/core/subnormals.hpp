#pragma once

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace kmiso {

/// While it lives, this thread takes subnormal numbers as zero. They arise ahead of each wave that
/// enters gas at rest, and some x86 cores take a hundred times as long for them.
class WithoutSubnormals {
 public:
  WithoutSubnormals(const WithoutSubnormals&) = delete;
  WithoutSubnormals& operator=(const WithoutSubnormals&) = delete;

#ifdef __SSE2__
  WithoutSubnormals() { _mm_setcsr(earlier_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~WithoutSubnormals() { _mm_setcsr(earlier_); }

 private:
  unsigned earlier_ = _mm_getcsr();
#else
  WithoutSubnormals() {}
#endif
};

}  // namespace kmiso
