#ifndef ARBOLEDA_CORE_BASE_VECTOR_MATH_H
#define ARBOLEDA_CORE_BASE_VECTOR_MATH_H

// Functions of vectors of floats, in place, to about single precision. They use nothing but
// arithmetic, so every vector path gives the same bits.

#include <cstdint>

#include "core/base/simd.h"

namespace arboleda {

constexpr float kLogOfTwo = 0.69314718F;

template <class Floats>
ARBOLEDA_INLINE inline void take_magnitude(Floats& x) {
  keep_greatest(x, Floats(-x));
}

// The argument is held within 60 of zero, so that sums and products of results stay finite.
template <class Floats>
ARBOLEDA_INLINE inline void take_exp(Floats& x) {
  using Ints = decltype(x < 0);
  keep_least(x, Floats{} + 60);
  keep_greatest(x, Floats{} - 60);
  // With x = n log 2 + r, the power of two is written as an exponent, and e^r is Taylor's series.
  const Ints biased = __builtin_convertvector(x * (1 / kLogOfTwo) + 127.5F, Ints);
  const Floats r = x - __builtin_convertvector(biased - 127, Floats) * kLogOfTwo;
  const Floats square = r * r;
  const Floats high = (1 / 24.0F + r * (1 / 120.0F)) + square * (1 / 720.0F);
  x = (1 + (r + square * ((0.5F + r * (1 / 6.0F)) + square * high))) * Floats(biased << 23);
}

// Of numbers that are not negative. That of zero is about -88.
template <class Floats>
ARBOLEDA_INLINE inline void take_log(Floats& x) {
  using Ints = decltype(x < 0);
  // With x = m 2^n, and m within a factor of root two of 1, log m = 2 atanh((m - 1) / (m + 1)).
  constexpr std::int32_t kRootOfHalf = 0x3f3504f3;
  const Ints n = (Ints(x) - kRootOfHalf) >> 23;
  const auto m = Floats(Ints(x) - n * (1 << 23));
  const Floats s = (m - 1) / (m + 1), square = s * s;
  x = __builtin_convertvector(n, Floats) * kLogOfTwo +
      s * (2 + square * (2 / 3.0F + square * (0.4F + square * (2 / 7.0F))));
}

}  // namespace arboleda

#endif
