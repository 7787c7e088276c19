#include "core/split/network_search.h"

#include <array>
#include <cstdint>
#include <vector>

namespace arboleda {
namespace {

constexpr int kPositionBits = 7;
constexpr Code kPositionMask = (Code{1} << kPositionBits) - 1;
static_assert(kNetworkCases == kPositionMask + 1);

// Keys are compared as floats, since SSE2 has no minimum of integers. Positive floats order as
// their bits do, and this bias keeps them clear of the denormals.
constexpr Code kKeyBias = Code{1} << 23;
static_assert(((kNetworkCodes + 1) << kPositionBits) + kKeyBias < 0x7f800000);

using Keys = std::array<LaneCodes, kNetworkCases>;

Code code_of(Code key) { return (key - kKeyBias) >> kPositionBits; }

// The byte offsets of two keys that are put in order.
struct Comparator {
  std::uint16_t low;
  std::uint16_t high;
};

// Batcher's odd-even merge sort. Comparators that reach past the last key can be left out.
std::vector<Comparator> make_network(std::size_t size) {
  std::vector<Comparator> network;
  for (std::size_t run = 1; run < size; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      for (std::size_t low = 0; low + gap < size; ++low) {
        const bool in_one_merge = low / (2 * run) == (low + gap) / (2 * run);
        if (in_one_merge && ((low & gap) == 0) == (gap == run)) {
          network.push_back({static_cast<std::uint16_t>(low * sizeof(LaneCodes)),
                             static_cast<std::uint16_t>((low + gap) * sizeof(LaneCodes))});
        }
      }
    }
  }
  return network;
}

const std::vector<Comparator>& network_for(std::size_t size) {
  static const auto networks = [] {
    std::array<std::vector<Comparator>, kNetworkCases + 1> all;
    for (std::size_t n = 0; n < all.size(); ++n) all[n] = make_network(n);
    return all;
  }();
  return networks[size];
}

template <class Vectors>
ARBOLEDA_INLINE inline void sort_lanes(const Batch& batch, Keys& keys) {
  const std::size_t size = batch.cases.size();
  const std::vector<Comparator>& network = network_for(size);
  for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kFloats) {
    for (Code position = 0; position < size; ++position) {
      typename Vectors::Words codes;
      load(codes, &batch.codes[position].at[first]);
      codes = (codes << kPositionBits) + (kKeyBias + position);
      store(&keys[position].at[first], codes);
    }
    char* const base = reinterpret_cast<char*>(&keys[0].at[first]);
    for (const Comparator comparator : network) {
      typename Vectors::Floats a, b;
      load(a, base + comparator.low);
      load(b, base + comparator.high);
      const typename Vectors::Floats low = a < b ? a : b;
      const typename Vectors::Floats high = a > b ? a : b;
      store(base + comparator.low, low);
      store(base + comparator.high, high);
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
  const auto value = [&](std::size_t lane) { return values[keys[lane] & kPositionMask]; };
  if constexpr (sizeof(Doubles) == 2 * sizeof(double)) {
    total += Doubles{value(0), value(1)};
  } else {
    total += Doubles{value(0), value(1), value(2), value(3)};
  }
}

// VarianceCriterion::Sweep and Cut::offer(), for the lanes from `first` at once. Most searches have
// no least size and no direction to check, and are built without.
template <class Vectors, bool kConstrained>
ARBOLEDA_INLINE inline void sweep_lanes(Batch& batch, std::size_t first, const Keys& keys,
                                        const Staged& staged, const VarianceCriterion& criterion) {
  using Doubles = typename Vectors::Doubles;
  const auto read_codes = [&](Doubles& codes, std::size_t rank) ARBOLEDA_INLINE {
    typename Vectors::HalfInts words;
    load(words, &keys[rank].at[first]);
    codes = __builtin_convertvector(words >> kPositionBits, Doubles);
  };
  const Doubles zero{};
  const Doubles least_right = zero + criterion.mass() * kLeastShare;
  Doubles mass{}, sum{}, count{}, direction{}, code, next_code, best_code{};
  Doubles to_beat = zero + kNoGain;
  for (std::size_t lane = 0; lane < Vectors::kDoubles; ++lane) {
    direction[lane] = batch.directions[first + lane];
  }
  read_codes(code, 0);
  for (std::size_t rank = 0; rank + 1 < batch.cases.size(); ++rank, code = next_code) {
    const Code* lane_keys = &keys[rank].at[first];
    add_by_key(mass, staged.mass.data(), lane_keys);
    add_by_key(sum, staged.sum.data(), lane_keys);
    read_codes(next_code, rank + 1);
    Doubles right = criterion.mass() - mass;
    right = right > least_right ? right : least_right;
    Doubles score = sum * sum / (mass * right);
    score = code < next_code ? score : zero + kNoGain;
    if constexpr (kConstrained) {
      add_by_key(count, staged.count.data(), lane_keys);
      score = count >= criterion.least_count() ? score : zero + kNoGain;
      score = count <= criterion.most_count() ? score : zero + kNoGain;
      score = sum * direction <= 0 ? score : zero + kNoGain;
    }
    const auto better = score > to_beat;
    best_code = better ? code : best_code;
    to_beat = better ? score * (1 + kTieTolerance) : to_beat;
  }
  for (std::size_t lane = 0; lane < Vectors::kDoubles; ++lane) {
    const double gain = to_beat[lane] * (criterion.scale() / (1 + kTieTolerance));
    const auto biased = static_cast<Code>(static_cast<std::int32_t>(best_code[lane]));
    batch.best[first + lane] = {gain >= 0 ? gain : kNoGain, biased - (kKeyBias >> kPositionBits)};
  }
}

}  // namespace

void search_by_network(Batch& batch, VarianceCriterion& criterion, VectorPath path) {
  const bool constrained = criterion.least_count() > 1 || batch.directions != Batch().directions;
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    using Vectors = decltype(vectors);
    Keys keys;
    Staged staged;
    sort_lanes<Vectors>(batch, keys);
    for (std::size_t i = 0; i < batch.cases.size(); ++i) {
      staged.mass[i] = criterion.mass_of(batch.cases[i]);
      staged.sum[i] = staged.mass[i] * criterion.residual_of(batch.cases[i]);
      staged.count[i] = batch.cases[i].count;
    }
    for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kDoubles) {
      if (constrained) {
        sweep_lanes<Vectors, true>(batch, first, keys, staged, criterion);
      } else {
        sweep_lanes<Vectors, false>(batch, first, keys, staged, criterion);
      }
    }
  });
}

void search_by_network(Batch& batch, ClassCriterion& criterion, VectorPath path) {
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    Keys keys;
    sort_lanes<decltype(vectors)>(batch, keys);
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      ClassCriterion::Sweep sweep(criterion, batch.directions[lane]);
      Cut best;
      for (std::size_t rank = 0; rank + 1 < batch.cases.size(); ++rank) {
        const Code key = keys[rank].at[lane];
        sweep.add(batch.cases[key & kPositionMask]);
        if ((key | kPositionMask) < keys[rank + 1].at[lane]) best.offer(sweep.gain(), code_of(key));
      }
      batch.best[lane] = best;
    }
  });
}

}  // namespace arboleda
