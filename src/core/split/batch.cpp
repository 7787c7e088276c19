#include "core/split/batch.h"

#include <algorithm>

namespace arboleda {
namespace {

constexpr std::size_t kRowsAhead = 24;
constexpr std::size_t kPrefetchedCases = 256;

// A lane's codes are stored a vector at a time: writes to many lines at once are slow.
constexpr std::size_t kBlock = BaselineVectors::kFloats;

// Of the cases from `begin`, a multiple of the block, up to `end`.
void gather_range(Batch& batch, const CodedTable& coded,
                  const std::array<std::uint32_t, kLanes>& variables, std::size_t begin,
                  std::size_t end) {
  const Cases cases = batch.cases();
  const CodeColumn layout = coded.column(0);
  const std::size_t n_lanes = batch.n_lanes;
  std::array<const std::uint8_t*, kLanes> firsts;
  std::array<Code*, kLanes> codes;
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    firsts[lane] = coded.column(variables[lane]).first;
    codes[lane] = batch.codes(lane).data();
  }
  const auto gather_block = [&](const auto& offset_of) ARBOLEDA_INLINE {
    const std::size_t a = offset_of(begin), b = offset_of(begin + 1);
    const std::size_t c = offset_of(begin + 2), d = offset_of(begin + 3);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const auto at = [&](std::size_t offset) {
        return CodeColumn::unmasked(firsts[lane] + offset);
      };
      store(codes[lane] + begin, BaselineVectors::Words{at(a), at(b), at(c), at(d)} & layout.mask);
      if (lane + 1 == n_lanes) break;
    }
  };
  const auto offset_of = [&](std::size_t i) { return cases[i].row * layout.stride; };
  if (coded.is_by_row() && cases.size() >= kPrefetchedCases) {
    const auto [lowest, highest] = std::minmax_element(firsts.begin(), firsts.begin() + n_lanes);
    const std::uint8_t* const low = *lowest;
    const std::uint8_t* const high = *highest;
    for (; begin + kBlock + kRowsAhead <= end; begin += kBlock) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kBlock; ++i) {
        const std::size_t offset = offset_of(begin + i + kRowsAhead);
        __builtin_prefetch(low + offset);
        __builtin_prefetch(std::min(low + kCacheLine, high) + offset);
        __builtin_prefetch(high + offset);
      }
      gather_block(offset_of);
    }
  }
  for (; begin + kBlock < end; begin += kBlock) gather_block(offset_of);
  gather_block([&](std::size_t i) { return offset_of(std::min(i, end - 1)); });
}

}  // namespace

void gather_codes(Batch& batch, const CodedTable& coded,
                  const std::array<std::uint32_t, kLanes>& variables) {
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    batch.codings[lane] = &coded.coding(variables[lane]);
  }
  const std::size_t size = batch.cases().size();
  batch.crew().divide(size, divide_up(size, kBlock), [&](std::size_t begin, std::size_t end) {
    gather_range(batch, coded, variables, begin * kBlock, std::min(end * kBlock, size));
  });
}

}  // namespace arboleda
