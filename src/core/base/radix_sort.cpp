#include "core/base/radix_sort.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace arboleda {
namespace {

constexpr std::size_t kInsertionLimit = 24;
constexpr int kMaxDigitBits = 11;
constexpr int kMaxPasses = 3;
// More items than this are first parted by one pass, into runs that can be sorted in cache.
constexpr std::size_t kCachedItems = std::size_t{1} << 15;

void insertion_sort(Span<Keyed> items) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Keyed item = items[i];
    std::size_t at = i;
    for (; at > 0 && items[at - 1].key > item.key; --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

// One stable counting sort on the digit of `bits` bits that starts at bit `shift`.
void sort_by_digit(Span<const Keyed> from, Keyed* to, int shift, int bits) {
  std::array<std::uint32_t, std::size_t{1} << kMaxDigitBits> starts;
  const std::size_t n_digits = std::size_t{1} << bits;
  const auto digit = [=](const Keyed& item) { return (item.key >> shift) & (n_digits - 1); };
  std::fill_n(starts.begin(), n_digits, 0);
  for (const Keyed& item : from) ++starts[digit(item)];
  std::uint32_t total = 0;
  for (std::size_t d = 0; d < n_digits; ++d) total += std::exchange(starts[d], total);
  for (const Keyed& item : from) to[starts[digit(item)]++] = item;
}

}  // namespace

// A few passes over the leading bits in which the keys differ leave nearly every item in place.
// The runs that share those bits are then sorted in the same way.
void radix_sort(Span<Keyed> items, Buffer<Keyed>& buffer) {
  if (items.size() <= kInsertionLimit) return insertion_sort(items);
  std::uint64_t differing = 0;
  for (const Keyed& item : items) differing |= item.key ^ items[0].key;
  if (differing == 0) return;

  const int top = bit_width(differing);
  const int bottom = __builtin_ctzll(differing);
  const int widest_digit = std::min(bit_width(items.size()), kMaxDigitBits);
  const int max_passes = items.size() > kCachedItems ? 1 : kMaxPasses;
  const int n_bits = std::min(top - bottom, max_passes * widest_digit);
  const int n_passes = (n_bits + widest_digit - 1) / widest_digit;
  const int digit_bits = (n_bits + n_passes - 1) / n_passes;
  const int unsorted_bits = top - n_bits;

  Span<Keyed> from = items;
  Span<Keyed> to = scratch(buffer, items.size());
  for (int shift = unsorted_bits; shift < top; shift += digit_bits) {
    sort_by_digit(from, to.data(), shift, digit_bits);
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::copy(from.begin(), from.end(), items.begin());
  if (unsorted_bits == bottom) return;

  for (std::size_t begin = 0, end = 1; begin < items.size(); begin = end++) {
    const std::uint64_t prefix = items[begin].key >> unsorted_bits;
    while (end < items.size() && items[end].key >> unsorted_bits == prefix) ++end;
    if (end - begin > 1) radix_sort(items.subspan(begin, end - begin), buffer);
  }
}

}  // namespace arboleda
