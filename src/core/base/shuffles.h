#ifndef ARBOLEDA_CORE_BASE_SHUFFLES_H
#define ARBOLEDA_CORE_BASE_SHUFFLES_H

// Operations that move elements within vectors of any width.

#include <cstddef>
#include <utility>

#include "core/base/simd.h"

namespace arboleda {

template <class Vector>
constexpr std::size_t kElements = sizeof(Vector) / sizeof(Vector{}[0]);

template <class Vector, class ValueOf, std::size_t... kAt>
ARBOLEDA_INLINE inline void set_elements(Vector& vector, const ValueOf& value_of,
                                         std::index_sequence<kAt...> /*all*/) {
  vector = Vector{value_of(kAt)...};
}

// Sets each element i to value_of(i).
template <class Vector, class ValueOf>
ARBOLEDA_INLINE inline void set_elements(Vector& vector, const ValueOf& value_of) {
  set_elements(vector, value_of, std::make_index_sequence<kElements<Vector>>());
}

// Element i of the result is element kAt[i] of `first` and `second` set end to end.
template <std::size_t... kAt, class Vector>
ARBOLEDA_INLINE inline void shuffle(Vector& result, const Vector& first, const Vector& second) {
#ifdef __clang__
  result = __builtin_shufflevector(first, second, kAt...);
#else
  result = __builtin_shuffle(first, second, decltype(first < second){kAt...});
#endif
}

template <class Pair, class Ints, std::size_t... kAt>
ARBOLEDA_INLINE inline void store_pairs(Pair* target, const Ints& firsts, const Ints& seconds,
                                        std::index_sequence<kAt...> /*all*/) {
  constexpr std::size_t kSize = kElements<Ints>;
  Ints low, high;
  shuffle<(kAt / 2 + kAt % 2 * kSize)...>(low, firsts, seconds);
  shuffle<((kSize + kAt) / 2 + kAt % 2 * kSize)...>(high, firsts, seconds);
  store(target, low);
  store(target + kSize / 2, high);
}

// Writes the elements of two vectors in turn, two to a Pair.
template <class Pair, class Ints>
ARBOLEDA_INLINE inline void store_pairs(Pair* target, const Ints& firsts, const Ints& seconds) {
  store_pairs(target, firsts, seconds, std::make_index_sequence<kElements<Ints>>());
}

template <std::size_t kApart, class Vector, std::size_t... kAt>
ARBOLEDA_INLINE inline void spread_greatest(Vector& values, std::index_sequence<kAt...> all) {
  Vector others;
  shuffle<(kAt ^ kApart)...>(others, values, values);
  keep_greatest(values, others);
  if constexpr (kApart > 1) spread_greatest<kApart / 2>(values, all);
}

template <class Vector>
ARBOLEDA_INLINE inline auto greatest_in(const Vector& vector) {
  Vector values = vector;
  spread_greatest<kElements<Vector> / 2>(values, std::make_index_sequence<kElements<Vector>>());
  return values[0];
}

template <std::size_t kApart, class Ints, std::size_t... kAt>
ARBOLEDA_INLINE inline void add_up(Ints& sums, Ints& total, std::index_sequence<kAt...> all) {
  if constexpr (kApart < kElements<Ints>) {
    Ints earlier;
    shuffle<(kAt + kElements<Ints> - kApart)...>(earlier, Ints{}, sums);
    sums += earlier;
    add_up<2 * kApart>(sums, total, all);
  } else {
    shuffle<(kAt | (kApart - 1))...>(total, sums, sums);
  }
}

// Replaces integers by their running sums, and sets every element of `total` to the last.
template <class Ints>
ARBOLEDA_INLINE inline void add_up(Ints& sums, Ints& total) {
  add_up<1>(sums, total, std::make_index_sequence<kElements<Ints>>());
}

}  // namespace arboleda

#endif
