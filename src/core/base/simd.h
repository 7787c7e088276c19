#ifndef ARBOLEDA_CORE_BASE_SIMD_H
#define ARBOLEDA_CORE_BASE_SIMD_H

// Vector code is written once, as a generic lambda over a set of vector types, and with_vectors()
// builds it twice: for the 16-byte vectors that every processor has, and for AVX2. Results agree
// to the bit provided that a kernel never adds across lanes, as neither build has fused
// multiply-add unless both have.
//
// Pass vectors by reference: by value, their calling convention differs between the two builds.

#include <cstddef>
#include <cstdint>
#include <cstring>

// GCC on Windows does not align its spills of 32-byte vectors.
#if defined(__x86_64__) && !defined(_WIN32)
#define ARBOLEDA_AVX2 1
#endif

// Marks a function or lambda that must be compiled as part of its caller's vector path.
#define ARBOLEDA_INLINE __attribute__((always_inline))

namespace arboleda {

struct BaselineVectors {
  using Doubles = double __attribute__((vector_size(16)));
  using Floats = float __attribute__((vector_size(16)));
  using Ints = std::int32_t __attribute__((vector_size(16)));
  using Words = std::uint32_t __attribute__((vector_size(16)));
  using HalfInts = std::int32_t __attribute__((vector_size(8)));
  using Bytes = std::uint8_t __attribute__((vector_size(16)));
  using Ordered = Floats;  // the type with the quickest minimum: SSE2 has none for integers
  static constexpr std::size_t kDoubles = 2;
  static constexpr std::size_t kFloats = 4;
};

struct Avx2Vectors {
  using Doubles = double __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));
  using Words = std::uint32_t __attribute__((vector_size(32)));
  using HalfInts = std::int32_t __attribute__((vector_size(16)));
  using Bytes = std::uint8_t __attribute__((vector_size(32)));
  using Ordered = Ints;
  static constexpr std::size_t kDoubles = 4;
  static constexpr std::size_t kFloats = 8;
};

enum class VectorPath : std::uint8_t { kBaseline, kAvx2 };

// The widest path that this processor runs.
VectorPath widest_vector_path();

template <class Vector, class T>
ARBOLEDA_INLINE inline void load(Vector& vector, const T* source) {
  std::memcpy(&vector, source, sizeof(Vector));
}

template <class Vector, class T>
ARBOLEDA_INLINE inline void store(T* target, const Vector& vector) {
  std::memcpy(target, &vector, sizeof(Vector));
}

#ifdef ARBOLEDA_AVX2
template <class Kernel>
__attribute__((target("avx2"))) void run_with_avx2(const Kernel& kernel) {
  kernel(Avx2Vectors{});
}
#endif

// Runs a kernel of the form `[&](auto vectors) ARBOLEDA_INLINE { ... }` on the given path.
template <class Kernel>
void with_vectors([[maybe_unused]] VectorPath path, const Kernel& kernel) {
#ifdef ARBOLEDA_AVX2
  if (path == VectorPath::kAvx2) return run_with_avx2(kernel);
#endif
  kernel(BaselineVectors{});
}

}  // namespace arboleda

#endif
