#ifndef ARBOLEDA_CORE_BASE_SIMD_H
#define ARBOLEDA_CORE_BASE_SIMD_H

// Vector code is written once, as a generic lambda over a set of vector types, and with_vectors()
// builds it for the 16-byte vectors that every processor has, for AVX2 and, if asked, for AVX-512.
// Results agree to the bit provided that a kernel never adds across lanes.
//
// Pass vectors by reference: by value, their calling convention differs between the two builds.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/base/numbers.h"

#ifdef __x86_64__
#define ARBOLEDA_AVX2 1
#endif

// GCC on Windows keeps the stack aligned to 16 bytes, yet may spill wider vectors to it with moves
// that fault unless they are aligned to their size (GCC's bug 54412). These macros make the
// assembler write each such move as its unaligned twin, which is as quick. Its option to do so is
// not in binutils before 2.38, nor among the flags that R calls portable. They are stated again in
// each wide function because link-time optimisation deals functions out to several files.
#if defined(ARBOLEDA_AVX2) && defined(_WIN32) && !defined(__clang__)
#define ARBOLEDA_UNALIGN_MOVES()               \
  __asm__(                                     \
      ".ifndef .Larboleda_unaligned\n"         \
      ".set .Larboleda_unaligned, 1\n"         \
      ".irp type, ps, pd\n"                    \
      ".macro vmova\\type operands:vararg\n"   \
      "vmovu\\type \\operands\n"               \
      ".endm\n"                                \
      ".endr\n"                                \
      ".irp bits, , 32, 64\n"                  \
      ".macro vmovdqa\\bits operands:vararg\n" \
      "vmovdqu\\bits \\operands\n"             \
      ".endm\n"                                \
      ".endr\n"                                \
      ".endif");
#else
#define ARBOLEDA_UNALIGN_MOVES()
#endif
ARBOLEDA_UNALIGN_MOVES()

// AVX-512 brings fused multiply-add, which rounds once where the other paths round twice. Clang
// fuses as it parses, and GCC after it has inlined.
#ifdef __clang__
#pragma clang fp contract(off)
#define ARBOLEDA_UNFUSED
#else
#define ARBOLEDA_UNFUSED __attribute__((optimize("fp-contract=off")))
#endif

// These mark a function that uses the instructions of Avx2Vectors or of Avx512Vectors.
#define ARBOLEDA_TARGET_AVX2 __attribute__((target("avx2")))
#define ARBOLEDA_TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi2")))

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

struct Avx512Vectors {
  using Doubles = double __attribute__((vector_size(64)));
  using Floats = float __attribute__((vector_size(64)));
  using Ints = std::int32_t __attribute__((vector_size(64)));
  using Words = std::uint32_t __attribute__((vector_size(64)));
  using HalfInts = std::int32_t __attribute__((vector_size(32)));
  using Bytes = std::uint8_t __attribute__((vector_size(64)));
  using Ordered = Ints;
  static constexpr std::size_t kDoubles = 8;
  static constexpr std::size_t kFloats = 16;
};

// The most words in a vector of any path. They fill a cache line.
constexpr std::size_t kMostLanes = Avx512Vectors::kFloats;

// Room for a column of at least so many words, among others that are read side by side. An odd
// number of cache lines keeps them from competing for the same sets.
constexpr std::size_t column_stride(std::size_t n_words) {
  return (divide_up(n_words, kMostLanes) | 1) * kMostLanes;
}

// From the narrowest.
enum class VectorPath : std::uint8_t { kBaseline, kAvx2, kAvx512 };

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

template <class Vector>
ARBOLEDA_INLINE inline void keep_least(Vector& least, const Vector& other) {
  least = other < least ? other : least;
}

template <class Vector>
ARBOLEDA_INLINE inline void keep_greatest(Vector& greatest, const Vector& other) {
  greatest = other > greatest ? other : greatest;
}

#ifdef ARBOLEDA_AVX2
template <class Kernel>
ARBOLEDA_TARGET_AVX2 void run_with_avx2(const Kernel& kernel) {
  ARBOLEDA_UNALIGN_MOVES()
  kernel(Avx2Vectors{});
}

template <class Kernel>
ARBOLEDA_TARGET_AVX512 ARBOLEDA_UNFUSED void run_with_avx512(const Kernel& kernel) {
  ARBOLEDA_UNALIGN_MOVES()
  kernel(Avx512Vectors{});
}
#endif

// Runs a kernel of the form `[&](auto vectors) ARBOLEDA_INLINE { ... }` on the given path, or on
// the widest that the kernel is built for.
template <VectorPath kWidest = VectorPath::kAvx2, class Kernel>
void with_vectors([[maybe_unused]] VectorPath path, const Kernel& kernel) {
#ifdef ARBOLEDA_AVX2
  if constexpr (kWidest == VectorPath::kAvx512) {
    if (path == VectorPath::kAvx512) return run_with_avx512(kernel);
  }
  if (path != VectorPath::kBaseline) return run_with_avx2(kernel);
#endif
  kernel(BaselineVectors{});
}

}  // namespace arboleda

#endif
