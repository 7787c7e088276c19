#include "core/split/batch.h"

#include <algorithm>

namespace arboleda {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kRowsAhead = 24;
constexpr std::size_t kPrefetchedCases = 256;

template <std::size_t kCount>
void gather(const Batch& batch, const CodedTable& coded,
            const std::array<std::uint32_t, kLanes>& variables) {
  const CodeColumn layout = coded.column(0);
  std::array<const std::uint8_t*, kCount> firsts;
  for (std::size_t lane = 0; lane < kCount; ++lane) {
    firsts[lane] = coded.column(variables[lane]).first;
  }
  const auto gather_case = [&, codes = batch.codes.data(),
                            cases = batch.cases.data()](std::size_t i) {
    const std::size_t offset = cases[i].row * layout.stride;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      codes[i].at[lane] = CodeColumn::unmasked(firsts[lane] + offset) & layout.mask;
    }
  };
  const std::size_t size = batch.cases.size();
  std::size_t i = 0;
  if (coded.is_by_row() && size >= kPrefetchedCases) {
    const auto [lowest, highest] = std::minmax_element(firsts.begin(), firsts.end());
    const std::uint8_t* const low = *lowest;
    const std::uint8_t* const high = *highest;
    for (; i + kRowsAhead < size; ++i) {
      const std::size_t offset = batch.cases[i + kRowsAhead].row * layout.stride;
      __builtin_prefetch(low + offset);
      __builtin_prefetch(std::min(low + kCacheLine, high) + offset);
      __builtin_prefetch(high + offset);
      gather_case(i);
    }
  }
  for (; i < size; ++i) gather_case(i);
}

}  // namespace

void gather_codes(Batch& batch, const CodedTable& coded,
                  const std::array<std::uint32_t, kLanes>& variables) {
  static constexpr std::array kByCount{gather<1>, gather<2>, gather<3>, gather<4>,
                                       gather<5>, gather<6>, gather<7>, gather<8>};
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    batch.commonest[lane] = coded.coding(variables[lane]).commonest;
  }
  kByCount[batch.n_lanes - 1](batch, coded, variables);
}

}  // namespace arboleda
