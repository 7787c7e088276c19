#include "core/split/network_search.h"

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/shuffles.h"
#include "core/split/lane_sweep.h"

namespace arboleda {
namespace {

constexpr int kPositionBits = 7;
constexpr Code kPositionMask = (Code{1} << kPositionBits) - 1;
static_assert(kNetworkCases == kPositionMask + 1);

// Keys may be compared as floats. Positive floats order as their bits do, and this bias keeps them
// clear of the denormals.
constexpr Code kKeyBias = Code{1} << 23;
constexpr Code kLastKey = 0x7f7fffff;
static_assert(((kNetworkCodes + 1) << kPositionBits) + kKeyBias < kLastKey);

using Keys = std::array<LaneCodes, kNetworkCases>;

Code code_of(Code key) { return (key - kKeyBias) >> kPositionBits; }

// Keys are sorted in blocks that fit in registers. A network that sorts single keys also sorts
// blocks if each comparator merges its two (Knuth, volume 3, exercise 5.3.4-38).
constexpr std::size_t kBlock = 4;

// The places of the first keys of two blocks that are merged.
struct Comparator {
  std::uint16_t low;
  std::uint16_t high;
};

// Batcher's odd-even merge sort. Comparators that reach past the last block can be left out.
std::vector<Comparator> make_network(std::size_t n_blocks) {
  std::vector<Comparator> network;
  for (std::size_t run = 1; run < n_blocks; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      for (std::size_t low = 0; low + gap < n_blocks; ++low) {
        const bool in_one_merge = low / (2 * run) == (low + gap) / (2 * run);
        if (in_one_merge && ((low & gap) == 0) == (gap == run)) {
          network.push_back({static_cast<std::uint16_t>(low * kBlock),
                             static_cast<std::uint16_t>((low + gap) * kBlock)});
        }
      }
    }
  }
  return network;
}

const std::vector<Comparator>& network_for(std::size_t n_blocks) {
  static const auto networks = [] {
    std::array<std::vector<Comparator>, kNetworkCases / kBlock + 1> all;
    for (std::size_t n = 0; n < all.size(); ++n) all[n] = make_network(n);
    return all;
  }();
  return networks[n_blocks];
}

template <class Vector>
ARBOLEDA_INLINE inline void order(Vector& low, Vector& high) {
  const Vector lower = low < high ? low : high;
  high = low > high ? low : high;
  low = lower;
}

// Deals out the elements of two vectors in turn, within each group of four.
template <class Vector>
ARBOLEDA_INLINE inline void interleave(Vector& first, Vector& second) {
  const Vector a = first, b = second;
  if constexpr (kElements<Vector> == 4) {
    shuffle<0, 4, 1, 5>(first, a, b);
    shuffle<2, 6, 3, 7>(second, a, b);
  } else {
    shuffle<0, 8, 1, 9, 4, 12, 5, 13>(first, a, b);
    shuffle<2, 10, 3, 11, 6, 14, 7, 15>(second, a, b);
  }
}

// A block of keys, for a vector of lanes.
template <class Vector>
struct Block {
  Vector a, b, c, d;

  ARBOLEDA_INLINE Block(const LaneCodes* keys, std::size_t first) {
    load(a, &keys[0].at[first]), load(b, &keys[1].at[first]);
    load(c, &keys[2].at[first]), load(d, &keys[3].at[first]);
  }
  // The codes of the four cases from `begin`. Each half of a vector is a transposed square.
  ARBOLEDA_INLINE Block(const Batch& batch, std::size_t first, std::size_t begin) {
    const auto read = [&](Vector& vector, std::size_t lane) ARBOLEDA_INLINE {
      BaselineVectors::Words low, high;
      load(low, &batch.codes(lane)[begin]);
      if constexpr (kElements<Vector> == kBlock) {
        vector = low;
      } else {
        load(high, &batch.codes(lane + kBlock)[begin]);
        vector = Vector{low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
      }
    };
    read(a, first), read(b, first + 1), read(c, first + 2), read(d, first + 3);
    interleave(a, c), interleave(b, d);
    interleave(a, b), interleave(c, d);
  }
  ARBOLEDA_INLINE void put(LaneCodes* keys, std::size_t first) const {
    store(&keys[0].at[first], a), store(&keys[1].at[first], b);
    store(&keys[2].at[first], c), store(&keys[3].at[first], d);
  }
  ARBOLEDA_INLINE void sort() {
    order(a, b), order(c, d);
    order(a, c), order(b, d);
    order(b, c);
  }
  // Keeps the lower half of two sorted blocks' keys, and gives `high` the upper.
  ARBOLEDA_INLINE void merge(Block& high) {
    order(a, high.a), order(b, high.b), order(c, high.c), order(d, high.d);
    order(c, high.a), order(d, high.b);
    order(b, c), order(d, high.a), order(high.b, high.c);
  }
};

template <class Vectors>
ARBOLEDA_INLINE inline void sort_lanes(const Batch& batch, Keys& keys) {
  using Words = typename Vectors::Words;
  const auto size = static_cast<Code>(batch.cases().size());
  const std::vector<Comparator>& network = network_for((size + kBlock - 1) / kBlock);
  for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kFloats) {
    for (Code begin = 0; begin < size; begin += kBlock) {
      Block<Words> codes(batch, first, begin);
      Code position = begin;
      const auto make_key = [&](Words& words) ARBOLEDA_INLINE {
        const Words positions = Words{} + position++;
        words = positions < size ? (words << kPositionBits) + kKeyBias + positions : kLastKey;
      };
      make_key(codes.a), make_key(codes.b), make_key(codes.c), make_key(codes.d);
      codes.put(&keys[begin], first);
      Block<typename Vectors::Ordered> block(&keys[begin], first);
      block.sort();
      block.put(&keys[begin], first);
    }
    for (const Comparator comparator : network) {
      Block<typename Vectors::Ordered> low(&keys[comparator.low], first);
      Block<typename Vectors::Ordered> high(&keys[comparator.high], first);
      low.merge(high);
      low.put(&keys[comparator.low], first);
      high.put(&keys[comparator.high], first);
    }
  }
}

// The cases as the variance sweep reads them, by position.
struct Staged {
  std::array<double, kNetworkCases> mass;
  std::array<double, kNetworkCases> sum;
  std::array<double, kNetworkCases> count;
};

template <class Doubles>
ARBOLEDA_INLINE inline void add_by_key(Doubles& total, const double* values, const Code* keys) {
  Doubles found;
  set_elements(found, [&](std::size_t lane) { return values[keys[lane] & kPositionMask]; });
  total += found;
}

template <class Vectors, bool kConstrained>
ARBOLEDA_INLINE inline void sweep_lanes(Batch& batch, std::size_t first, const Keys& keys,
                                        const Staged& staged, const VarianceCriterion& criterion) {
  using Doubles = typename Vectors::Doubles;
  const auto read_codes = [&](Doubles& codes, std::size_t rank) ARBOLEDA_INLINE {
    typename Vectors::HalfInts words;
    load(words, &keys[rank].at[first]);
    codes = __builtin_convertvector(words >> kPositionBits, Doubles);
  };
  LaneSweep<Vectors, kConstrained> sweep(
      batch, first, [&](std::size_t) -> auto& { return criterion; });
  Doubles code, next_code;
  read_codes(code, 0);
  for (std::size_t rank = 0; rank + 1 < batch.cases().size(); ++rank, code = next_code) {
    const Code* lane_keys = &keys[rank].at[first];
    add_by_key(sweep.mass, staged.mass.data(), lane_keys);
    add_by_key(sweep.sum, staged.sum.data(), lane_keys);
    if constexpr (kConstrained) add_by_key(sweep.count, staged.count.data(), lane_keys);
    read_codes(next_code, rank + 1);
    sweep.offer(code, next_code);
  }
  sweep.write_best(batch, first,
                   [](Code biased, std::size_t) { return biased - (kKeyBias >> kPositionBits); });
}

void search_with(Batch& batch, VarianceCriterion& criterion, VectorPath path) {
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    using Vectors = decltype(vectors);
    Keys keys;
    Staged staged;
    sort_lanes<Vectors>(batch, keys);
    for (std::size_t i = 0; i < batch.cases().size(); ++i) {
      staged.mass[i] = criterion.mass_of(batch.cases()[i]);
      staged.sum[i] = staged.mass[i] * criterion.residual_of(batch.cases()[i]);
      staged.count[i] = batch.cases()[i].count;
    }
    for_each_lane_vector<Vectors>(batch, criterion, [&](auto first, auto kind) ARBOLEDA_INLINE {
      sweep_lanes<Vectors, kind>(batch, first, keys, staged, criterion);
    });
  });
}

template <class Criterion>
void search_with(Batch& batch, Criterion& criterion, VectorPath path) {
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    Keys keys;
    sort_lanes<decltype(vectors)>(batch, keys);
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      typename Criterion::Sweep sweep(criterion, batch.directions[lane]);
      Cut best;
      for (std::size_t rank = 0; rank + 1 < batch.cases().size(); ++rank) {
        const Code key = keys[rank].at[lane];
        sweep.add(batch.cases()[key & kPositionMask]);
        if ((key | kPositionMask) < keys[rank + 1].at[lane]) best.offer(sweep.gain(), code_of(key));
      }
      batch.best[lane] = best;
    }
  });
}

}  // namespace

void search_by_network(Batch& batch, AnyCriterion criterion, VectorPath path) {
  with_criterion(criterion, [&](auto& own) { search_with(batch, own, path); });
}

}  // namespace arboleda
