#ifndef ARBOLEDA_CORE_BASE_RADIX_SORT_H
#define ARBOLEDA_CORE_BASE_RADIX_SORT_H

#include <cstdint>

#include "core/base/bits.h"
#include "core/base/buffer.h"
#include "core/base/span.h"

namespace arboleda {

// A sort key and the position that it came from. Packed, as a sort's time goes on moving these.
struct __attribute__((packed, aligned(4))) Keyed {
  std::uint64_t key;
  std::uint32_t index;
};

// An integer that orders as `value` does, with both zeros equal. `value` must not be NaN.
inline std::uint64_t sort_key(double value) {
  const auto bits = bit_cast<std::uint64_t>(value + 0.0);
  const std::uint64_t sign = std::uint64_t{1} << 63;
  return bits ^ ((0 - (bits >> 63)) | sign);
}

// Its inverse.
inline double value_of_key(std::uint64_t key) {
  const std::uint64_t sign = std::uint64_t{1} << 63;
  return bit_cast<double>(key ^ (((key >> 63) - 1) | sign));
}

// Sorts by key, stably and in linear time. `buffer` is reusable working space.
void radix_sort(Span<Keyed> items, Buffer<Keyed>& buffer);

}  // namespace arboleda

#endif
