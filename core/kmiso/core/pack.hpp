// Values that hold several neighbouring cells on a CPU, and one cell on a GPU.
//
// Pointwise code is written once, for a type T that is a Real or a Pack<Real>. It uses arithmetic,
// `condition ? a : b` and the functions below. The build forbids implicit fused multiply-adds, so
// that a cell's result never depends on its lane, tile or rank; `mul_add` asks for one.
#pragma once

#include <cmath>
#include <type_traits>
#include <utility>

#include "kmiso/core/kokkos.hpp"

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP) && !defined(KOKKOS_ENABLE_SYCL)
#if defined(__AVX512F__)
#define KMISO_PACK_BYTES 64
#define KMISO_INTRINSIC(name) _mm512_##name
#elif defined(__AVX2__) && defined(__FMA__)
#define KMISO_PACK_BYTES 32
#define KMISO_INTRINSIC(name) _mm256_##name
#else
#define KMISO_PACK_BYTES 16
#endif
#endif

#ifdef KMISO_INTRINSIC
#include <immintrin.h>
#endif

namespace kmiso::simd {

#ifdef KMISO_PACK_BYTES
template <class Real>
struct PackTypes {
  using Aligned [[gnu::vector_size(KMISO_PACK_BYTES)]] = Real;
  using Unaligned [[gnu::vector_size(KMISO_PACK_BYTES), gnu::aligned(sizeof(Real))]] = Real;
};
template <class Real>
using Pack = typename PackTypes<Real>::Aligned;
#endif

template <class T>
concept Scalar = std::is_floating_point_v<T>;

template <class T>
struct LaneType {
  using Type = std::remove_cvref_t<decltype(std::declval<T>()[0])>;
};
template <Scalar T>
struct LaneType<T> {
  using Type = T;
};

/// The Real of which T is made.
template <class T>
using Lane = typename LaneType<T>::Type;

template <class T>
inline constexpr int width = sizeof(T) / sizeof(Lane<T>);  // NOLINT(bugprone-sizeof-expression)

/// `value` in each lane.
template <class T, class Value>
KOKKOS_FORCEINLINE_FUNCTION T all(Value value) {
  return static_cast<Lane<T>>(value) - T{};
}

/// As in hardware, the result is `b` if either value is NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T min(T a, T b) {
  return a < b ? a : b;
}

/// As in hardware, the result is `b` if either value is NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T max(T a, T b) {
  return a > b ? a : b;
}

/// max(value, 0), for a value that is not NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T positive_part(T value) {
#ifdef __CUDA_ARCH__
  // A GPU's maximum of doubles takes twice the instructions of a look at the sign bit.
  if constexpr (std::is_same_v<T, double>) return __double2hiint(value) < 0 ? 0.0 : value;
#elif KMISO_PACK_BYTES == 32
  // GCC would compare and mask.
  if constexpr (std::is_same_v<T, Pack<double>>) return _mm256_max_pd(value, T{});
  if constexpr (std::is_same_v<T, Pack<float>>) return _mm256_max_ps(value, T{});
#endif
  return max(value, T{});
}

/// 1/value, to an ulp. The result for zero, subnormal and infinite values may be NaN.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T reciprocal(T value) {
#ifdef __CUDA_ARCH__
  // A GPU's exact division branches, which keeps it from overlapping with other work.
  T guess;
  if constexpr (std::is_same_v<T, double>) {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
    const T error = fma(-value, guess, T(1));
    return fma(guess, fma(error, error, error), guess);
  } else {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
    return fmaf(guess, fmaf(-value, guess, T(1)), guess);
  }
#else
  return Lane<T>(1) / value;
#endif
}

/// Starts to fetch memory that will soon be read. An address outside any array does no harm.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#elif defined(KMISO_PACK_BYTES)
  __builtin_prefetch(address, 0, 2);
#endif
}

/// Reads memory that the running kernel does not write.
template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION T load(const T* source) {
#ifdef __CUDA_ARCH__
  return __ldg(source);
#else
  return *source;
#endif
}

template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION void store(T* target, T value) {
  *target = value;
}

template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION T abs(T value) {
  return math::fabs(value);
}

template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION T sqrt(T value) {
  return math::sqrt(value);
}

/// a·b + c, rounded once where the hardware can do that.
template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION T mul_add(T a, T b, T c) {
#if !defined(KMISO_PACK_BYTES)
  return math::fma(a, b, c);
#elif defined(KMISO_INTRINSIC) || defined(__ARM_FEATURE_FMA)
  return std::fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// True if `a < b` in each lane.
template <Scalar T>
KOKKOS_FORCEINLINE_FUNCTION bool all_less(T a, T b) {
  return a < b;
}

#ifdef KMISO_PACK_BYTES

template <class T>
concept Vector = std::is_same_v<T, Pack<float>> || std::is_same_v<T, Pack<double>>;

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION T load(const Lane<T>* source) {
  return *reinterpret_cast<const typename PackTypes<Lane<T>>::Unaligned*>(source);
}

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION void store(Lane<T>* target, T value) {
  *reinterpret_cast<typename PackTypes<Lane<T>>::Unaligned*>(target) = value;
}

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION T abs(T value) {
  using Bits = decltype(value < T{});
  return reinterpret_cast<T>(reinterpret_cast<Bits>(value) & ~reinterpret_cast<Bits>(-T{}));
}

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION T sqrt(T value) {
#ifdef KMISO_INTRINSIC
  if constexpr (std::is_same_v<Lane<T>, float>) {
    return KMISO_INTRINSIC(sqrt_ps)(value);
  } else {
    return KMISO_INTRINSIC(sqrt_pd)(value);
  }
#else
  for (int index = 0; index < width<T>; ++index) value[index] = std::sqrt(value[index]);
  return value;
#endif
}

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION T mul_add(T a, T b, T c) {
#ifdef KMISO_INTRINSIC
  if constexpr (std::is_same_v<Lane<T>, float>) {
    return KMISO_INTRINSIC(fmadd_ps)(a, b, c);
  } else {
    return KMISO_INTRINSIC(fmadd_pd)(a, b, c);
  }
#else
  for (int index = 0; index < width<T>; ++index) a[index] = mul_add(a[index], b[index], c[index]);
  return a;
#endif
}

template <Vector T>
KOKKOS_FORCEINLINE_FUNCTION bool all_less(T a, T b) {
#if KMISO_PACK_BYTES == 64
  if constexpr (std::is_same_v<Lane<T>, float>) {
    return _mm512_cmp_ps_mask(a, b, _CMP_NLT_UQ) == 0;
  } else {
    return _mm512_cmp_pd_mask(a, b, _CMP_NLT_UQ) == 0;
  }
#else
  const auto less = a < b;
  auto each = less[0];
  for (int index = 1; index < width<T>; ++index) each &= less[index];
  return each != 0;
#endif
}

/// The lanes from `first` on, of two packs end to end. It is one instruction for a constant.
template <Vector T, int First = 0>
KOKKOS_FORCEINLINE_FUNCTION T lanes_from(T one, T next, int first) {
  if constexpr (First < width<T>) {
    if (first > First) return lanes_from<T, First + 1>(one, next, first);
  }
  return [&]<int... Index>(std::integer_sequence<int, Index...>) {
    return __builtin_shufflevector(one, next, (First + Index)...);
  }
  (std::make_integer_sequence<int, width<T>>{});
}

#endif

/// As `load`, for a value that is not worth a place in the caches.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_once(const Lane<T>* source) {
#ifdef __CUDA_ARCH__
  return __ldcs(source);
#else
  return load<T>(source);
#endif
}

/// As `load`, for memory that the thread's team may have written.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T load_written(const Lane<T>* source) {
  if constexpr (Scalar<T>) {
    return *source;
  } else {
    return load<T>(source);
  }
}

/// True if `stream` spares a CPU the reading of the cache line that it writes.
#if KMISO_PACK_BYTES == 64
inline constexpr bool streams_whole_lines = true;
#else
inline constexpr bool streams_whole_lines = false;
#endif

/// As `store`, past the caches and to an aligned address. `finish_streams` must follow.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void stream(Lane<T>* target, T value) {
#ifdef __CUDA_ARCH__
  __stcs(target, value);
#else
#if KMISO_PACK_BYTES == 64
  if constexpr (Vector<T>)
    return _mm512_stream_si512(reinterpret_cast<__m512i*>(target),
                               reinterpret_cast<__m512i>(value));
#endif
  store(target, value);
#endif
}

/// Lets other threads see what this one has streamed.
inline void finish_streams() {
#if KMISO_PACK_BYTES == 64
  _mm_sfence();
#endif
}

}  // namespace kmiso::simd
