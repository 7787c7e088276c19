#ifndef ARBOLEDA_CORE_BASE_BITS_H
#define ARBOLEDA_CORE_BASE_BITS_H

// The parts of C++20's <bit> that we use, and a hash of numbers' bits.

#include <cmath>
#include <cstdint>
#include <cstring>

namespace arboleda {

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

// The number of bits needed to write `value`; none for zero.
inline int bit_width(std::uint64_t value) { return value == 0 ? 0 : 64 - __builtin_clzll(value); }

// Calls visit(i) for each bit i that is set, from the lowest.
template <class Visit>
__attribute__((always_inline)) inline void for_each_bit(std::uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(__builtin_ctzll(bits)));
}

// Takes one more word into a hash.
inline std::uint64_t hash_word(std::uint64_t hash, std::uint64_t word) {
  constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  hash ^= word;
  return (hash ^ (hash >> 32)) * kOddMultiplier;
}

// The same for a number. All missing values are alike, and so are both zeros.
inline std::uint64_t hash_value(std::uint64_t hash, double value) {
  return hash_word(hash,
                   std::isnan(value) ? ~std::uint64_t{0} : bit_cast<std::uint64_t>(value + 0.0));
}

}  // namespace arboleda

#endif
