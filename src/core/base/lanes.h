#ifndef ARBOLEDA_CORE_BASE_LANES_H
#define ARBOLEDA_CORE_BASE_LANES_H

// Steps on the lanes of a vector, for which the compilers' vector types have no operator. Each has
// a portable form, and overloads for the paths that have instructions for it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/base/numbers.h"
#include "core/base/simd.h"

#ifdef ARBOLEDA_AVX2
#include <immintrin.h>
#endif

namespace arboleda {

// Sets the lanes to `first`, `first` + 1 and so on.
template <class Ints, class Int>
ARBOLEDA_INLINE inline void number_lanes(Ints& numbers, Int first) {
  static constexpr std::array<std::int32_t, kMostLanes> kNumbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                                 8, 9, 10, 11, 12, 13, 14, 15};
  load(numbers, kNumbers.data());
  numbers += first;
}

template <class Ints>
ARBOLEDA_INLINE inline std::int32_t sum_lanes(const Ints& values) {
  std::int32_t sum = 0;
  for (std::size_t lane = 0; lane < sizeof(Ints) / 4; ++lane) sum += values[lane];
  return sum;
}

// Loads a vector's worth of doubles as the greatest floats that are no greater.
template <class Floats>
ARBOLEDA_INLINE inline void load_rounded_down(Floats& floats, const double* source) {
  using Doubles __attribute__((vector_size(2 * sizeof(Floats)))) = double;
  using Ints __attribute__((vector_size(sizeof(Floats)))) = std::int32_t;
  using Words __attribute__((vector_size(sizeof(Floats)))) = std::uint32_t;
  Doubles values;
  std::memcpy(&values, source, sizeof(values));
  const Floats nearest = __builtin_convertvector(values, Floats);
  const Doubles rest = values - __builtin_convertvector(nearest, Doubles);
  // A rest that is too small for a float keeps its sign. Read as integers, the floats from -0 to
  // -infinity come first, and they count away from zero.
  constexpr std::int32_t kMinusInfinity = -0x800000;
  const Words next_down = Ints(nearest) < 0 ? Words(nearest) + 1 : Words(nearest) - 1;
  floats =
      Ints(__builtin_convertvector(rest, Floats)) <= kMinusInfinity ? Floats(next_down) : nearest;
}

// Splits a vector's worth of pairs into their first and second words.
template <class Words>
ARBOLEDA_INLINE inline void load_pairs(Words& firsts, Words& seconds, const std::uint32_t* pairs) {
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < sizeof(Words) / 4; ++lane) {
    firsts[lane] = pairs[2 * lane];
    seconds[lane] = pairs[2 * lane + 1];
  }
}

// Writes the lanes whose marks are negative side by side, and returns their number. It may
// overwrite as many places as there are lanes.
template <class Words, class Ints>
ARBOLEDA_INLINE inline std::size_t store_marked(std::uint32_t* target, const Words& values,
                                                const Ints& marks) {
  std::size_t count = 0;
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < sizeof(Words) / 4; ++lane) {
    target[count] = values[lane];
    count += static_cast<std::uint32_t>(marks[lane]) >> 31;
  }
  return count;
}

#ifdef ARBOLEDA_AVX2

ARBOLEDA_TARGET_AVX512 inline void load_rounded_down(Avx512Vectors::Floats& floats,
                                                     const double* source) {
  constexpr int kDown = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
  __mmask8 all = 0xff;  // GCC 12 warns of its own code if the mask is left out or is a constant
  const __m256 low = _mm512_maskz_cvt_roundpd_ps(all, _mm512_loadu_pd(source), kDown);
  const __m256 high = _mm512_maskz_cvt_roundpd_ps(all, _mm512_loadu_pd(source + 8), kDown);
  floats = _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

ARBOLEDA_TARGET_AVX2 inline void load_pairs(Avx2Vectors::Words& firsts, Avx2Vectors::Words& seconds,
                                            const std::uint32_t* pairs) {
  __m256 low, high;
  load(low, pairs);
  load(high, pairs + 8);
  using Words = Avx2Vectors::Words;
  firsts = Words(_mm256_permute4x64_pd(__m256d(_mm256_shuffle_ps(low, high, 0x88)), 0xd8));
  seconds = Words(_mm256_permute4x64_pd(__m256d(_mm256_shuffle_ps(low, high, 0xdd)), 0xd8));
}

ARBOLEDA_TARGET_AVX512 inline void load_pairs(Avx512Vectors::Words& firsts,
                                              Avx512Vectors::Words& seconds,
                                              const std::uint32_t* pairs) {
  __m512i low, high;
  load(low, pairs);
  load(high, pairs + 16);
  using Words = Avx512Vectors::Words;
  Words lanes;
  number_lanes(lanes, 0U);
  firsts = Words(_mm512_permutex2var_epi32(low, __m512i(2 * lanes), high));
  seconds = Words(_mm512_permutex2var_epi32(low, __m512i(2 * lanes + 1), high));
}

// For each set of eight lanes, the numbers of its members, a byte each.
inline constexpr std::array<std::uint64_t, 256> kLanesOfSet = [] {
  std::array<std::uint64_t, 256> lanes{};
  for (std::size_t set = 0; set < lanes.size(); ++set) {
    for (std::size_t lane = 8; lane-- > 0;) {
      if ((set >> lane & 1) != 0) lanes[set] = lanes[set] << 8 | lane;
    }
  }
  return lanes;
}();

ARBOLEDA_TARGET_AVX2 inline std::size_t store_marked(std::uint32_t* target,
                                                     const Avx2Vectors::Words& values,
                                                     const Avx2Vectors::Ints& marks) {
  const auto set = static_cast<unsigned>(_mm256_movemask_ps(__m256(marks)));
  const __m128i lanes = _mm_cvtsi64_si128(static_cast<long long>(kLanesOfSet[set]));
  store(target, _mm256_permutevar8x32_epi32(__m256i(values), _mm256_cvtepu8_epi32(lanes)));
  return static_cast<std::size_t>(__builtin_popcount(set));
}

ARBOLEDA_TARGET_AVX512 inline std::size_t store_marked(std::uint32_t* target,
                                                       const Avx512Vectors::Words& values,
                                                       const Avx512Vectors::Ints& marks) {
  const __mmask16 set = _mm512_movepi32_mask(__m512i(marks));
  store(target, _mm512_maskz_compress_epi32(set, __m512i(values)));
  return static_cast<std::size_t>(__builtin_popcount(set));
}

#endif

}  // namespace arboleda

#endif
