#ifndef ARBOLEDA_CORE_BASE_BITS_H
#define ARBOLEDA_CORE_BASE_BITS_H

// The parts of C++20's <bit> that we use.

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

}  // namespace arboleda

#endif
