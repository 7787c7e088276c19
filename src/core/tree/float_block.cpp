#include "core/tree/float_block.h"

#include <algorithm>
#include <array>

#include "core/tree/packed_tree.h"

namespace arboleda {
namespace {

static_assert(TreeFormat::kInlineLevels == 1 << FloatBlock::kLevelBit);

// Vectors with as many lanes as a vector of doubles.
template <std::size_t kLanes>
struct Narrow;
template <>
struct Narrow<2> {
  using Floats = float __attribute__((vector_size(8)));
};
template <>
struct Narrow<4> {
  using Floats = BaselineVectors::Floats;
};
template <>
struct Narrow<8> {
  using Floats = Avx2Vectors::Floats;
};

// Codes one vector of values, and marks the lanes of `nans` in which it writes a NaN.
template <class Vectors>
ARBOLEDA_INLINE inline void code_lanes(const double* source, bool is_factor, std::uint32_t* target,
                                       typename Vectors::HalfInts& nans) {
  using Doubles = typename Vectors::Doubles;
  using Ints = typename Vectors::HalfInts;
  using Floats = typename Narrow<Vectors::kDoubles>::Floats;
  constexpr auto kMissing = static_cast<std::int32_t>(FloatBlock::kMissingCell);
  Doubles values;
  load(values, source);
  if (is_factor) {
    constexpr double kLevels = TreeFormat::kInlineLevels;
    values = values >= 1 ? values : 0;
    values = values <= kLevels ? values : 0;
    const Ints levels = __builtin_convertvector(values, Ints);
    store(target, levels > 0 ? levels + (kMissing + (1 << FloatBlock::kLevelBit) - 1) : kMissing);
    nans |= 1;
    return;
  }
  const Floats nearest = __builtin_convertvector(values, Floats);
  const Doubles is_above = __builtin_convertvector(nearest, Doubles) > values ? 1.0 : Doubles{};
  // The bits of a float count away from zero, so the next float down is one less or one more.
  const auto bits = Ints(nearest);
  const Ints step = __builtin_convertvector(is_above, Ints);
  const Ints rounded = bits < 0 ? bits + step : bits - step;
  const Ints is_nan = (bits & 0x7fffffff) > 0x7f800000;
  store(target, is_nan != 0 ? kMissing : rounded);
  nans |= is_nan;
}

}  // namespace

// With an odd number of cache lines in a column, a row's cells fall in different sets of the cache.
FloatBlock::FloatBlock(const Table& table, std::size_t max_rows)
    : table_(table),
      stride_(static_cast<std::uint32_t>((divide_up(max_rows, kMostLanes) | 1) * kMostLanes)),
      cells_(stride_ * table.n_columns()) {}

void FloatBlock::fill(std::size_t begin, std::size_t n_rows, VectorPath path) {
  with_vectors<VectorPath::kAvx512>(path, [&](auto vectors) ARBOLEDA_INLINE {
    using Vectors = decltype(vectors);
    const std::size_t n_whole = n_rows - n_rows % kMostLanes;
    typename Vectors::HalfInts nans{};
    for (std::size_t j = 0; j < table_.n_columns(); ++j) {
      const bool is_factor = table_.is_factor(j);
      const auto code = [&](const double* source, std::size_t size, std::uint32_t* target)
                            ARBOLEDA_INLINE {
                              for (std::size_t i = 0; i < size; i += Vectors::kDoubles) {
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
    nans &= 1;
    has_nan_ = sum_lanes(nans) > 0;
  });
}

}  // namespace arboleda
