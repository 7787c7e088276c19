#include "core/scoring/float_block.h"

#include <algorithm>
#include <array>

#include "core/scoring/packed_tree.h"

namespace arboleda {
namespace {

static_assert(TreeFormat::kInlineLevels == 1 << FloatBlock::kLevelBit);

// Codes one vector of values, and sets to 1 the lanes of `nans` in which it writes a NaN.
template <class Vectors>
ARBOLEDA_INLINE inline void code_lanes(const double* source, bool is_factor, std::uint32_t* target,
                                       typename Vectors::Ints& nans) {
  using Floats = typename Vectors::Floats;
  using Ints = typename Vectors::Ints;
  constexpr auto kMissing = static_cast<std::int32_t>(FloatBlock::kMissingCell);
  constexpr std::int32_t kFirstLevel = kMissing | 1 << FloatBlock::kLevelBit;
  Floats values;
  load_rounded_down(values, source);
  auto cells = Ints(values);
  if (is_factor) {
    values = values >= 1 ? values : 0;
    values = values <= float{TreeFormat::kInlineLevels} ? values : 0;
    const Ints levels = __builtin_convertvector(values, Ints);
    cells = levels > 0 ? levels + (kFirstLevel - 1) : kMissing;
  } else {
    cells = values != Floats(cells) ? kMissing : cells;
  }
  store(target, cells);
  nans = values != Floats(cells) ? 1 : nans;
}

}  // namespace

FloatBlock::FloatBlock(const Table& table, std::size_t max_rows)
    : table_(table),
      stride_(static_cast<std::uint32_t>(column_stride(max_rows))),
      cells_(stride_ * table.n_columns()) {}

void FloatBlock::fill(std::size_t begin, std::size_t n_rows, VectorPath path) {
  with_vectors<VectorPath::kAvx512>(path, [&](auto vectors) ARBOLEDA_INLINE {
    using Vectors = decltype(vectors);
    const std::size_t n_whole = n_rows - n_rows % kMostLanes;
    typename Vectors::Ints nans{};
    for (std::size_t j = 0; j < table_.n_columns(); ++j) {
      const bool is_factor = table_.is_factor(j);
      const auto code = [&](const double* source, std::size_t size, std::uint32_t* target)
                            ARBOLEDA_INLINE {
                              for (std::size_t i = 0; i < size; i += Vectors::kFloats) {
                                code_lanes<Vectors>(source + i, is_factor, target + i, nans);
                              }
                            };
      const double* const values = table_.columns[j] + begin;
      std::uint32_t* const cells = cells_.data() + j * stride_;
      code(values, n_whole, cells);
      if (n_whole == n_rows) continue;
      std::array<double, kMostLanes> rest{};
      std::copy(values + n_whole, values + n_rows, rest.begin());
      code(rest.data(), rest.size(), cells + n_whole);
    }
    has_nan_ = sum_lanes(nans) > 0;
  });
}

}  // namespace arboleda
