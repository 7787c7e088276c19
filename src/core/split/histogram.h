#ifndef ARBOLEDA_CORE_SPLIT_HISTOGRAM_H
#define ARBOLEDA_CORE_SPLIT_HISTOGRAM_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include "core/base/simd.h"
#include "core/split/batch.h"
#include "core/split/binning.h"

namespace arboleda {

// The tallies of a batch's cases, by lane and bin. Missing values have a bin to themselves; in a
// lane without any, the commonest code has, as it often holds much of the node.
class Histogram {
 public:
  // Each code gets its own bin if no lane spans more than `most_codes`.
  template <class Vectors, class Criterion>
  ARBOLEDA_INLINE void fill(const Batch& batch, const Criterion& criterion,
                            std::size_t most_codes) {
    choose_bins<Vectors>(batch, criterion.width(), most_codes);
    tally<Vectors>(batch, criterion);
  }

  const Binning& binning() const { return binning_; }
  Quad* tallies(std::size_t lane) { return &tallies_[first_tally_.at[lane]]; }

  void empty_lane(std::size_t lane) { binning_.n_bins.at[lane] = binning_.shift.at[lane] = 0; }

 private:
  // Finer bins take longer to sweep, and coarser ones leave more cases to sort.
  static constexpr std::size_t kCasesPerBin = 8;

  template <class Vectors>
  void choose_bins(const Batch& batch, std::size_t width, std::size_t most_codes);
  template <class Vectors, class Criterion>
  void tally(const Batch& batch, const Criterion& criterion);

  Binning binning_{};
  LaneCodes first_tally_{};
  std::vector<Quad> tallies_;
};

template <class Vectors>
ARBOLEDA_INLINE inline void Histogram::choose_bins(const Batch& batch, std::size_t width,
                                                   std::size_t most_codes) {
  const std::size_t size = batch.cases.size();
  LaneCodes lowest, highest;
  for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kFloats) {
    typename Vectors::Ints low, high, a, b;
    load(low, &batch.codes[size - 1].at[first]);
    high = low;
    for (std::size_t i = 0; i + 1 < size; i += 2) {
      load(a, &batch.codes[i].at[first]);
      load(b, &batch.codes[i + 1].at[first]);
      const auto lower = a < b ? a : b, higher = a > b ? a : b;
      low = lower < low ? lower : low;
      high = higher > high ? higher : high;
    }
    store(&lowest.at[first], low);
    store(&highest.at[first], high);
  }
  Code widest = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    widest = std::max(widest, highest.at[lane] - lowest.at[lane]);
  }
  const bool by_code = widest < std::min(most_codes, Binning::kMaxBins);
  const int bits = by_code ? bit_width(widest) : std::clamp(bit_width(size / kCasesPerBin), 4, 8);
  binning_.n_bins = binning_.shift = first_tally_ = {};
  std::size_t n_quads = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    const Code pivot = lowest.at[lane] == kMissingCode ? kMissingCode : batch.commonest[lane];
    binning_.span(lane, lowest.at[lane], highest.at[lane], pivot, bits);
    first_tally_.at[lane] = static_cast<Code>(n_quads);
    n_quads += binning_.n_bins.at[lane] * width;
  }
  // A vector of lanes reads on until the last of them is out of bins.
  std::memset(scratch(tallies_, n_quads + Binning::kMaxBins).data(), 0, n_quads * sizeof(Quad));
}

template <class Vectors, class Criterion>
ARBOLEDA_INLINE inline void Histogram::tally(const Batch& batch, const Criterion& criterion) {
  const std::size_t n_lanes = batch.n_lanes;
  const auto tally_bytes = static_cast<Code>(criterion.width() * sizeof(Quad));
  char* const tallies = reinterpret_cast<char*>(tallies_.data());
  LaneCodes starts = first_tally_;
  for (Code& start : starts.at) start *= sizeof(Quad);
  std::array<LaneCodes, kChunk> offsets;
  for (std::size_t begin = 0; begin < batch.cases.size(); begin += kChunk) {
    const Cases cases = batch.cases.subspan(begin, std::min(kChunk, batch.cases.size() - begin));
    find_bins<Vectors>(batch, begin, cases.size(), binning_, tally_bytes, starts, offsets);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      typename Criterion::Item item{};
      criterion.describe(cases[i], item);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (lane == n_lanes) break;
        Criterion::add(reinterpret_cast<Quad*>(tallies + offsets[i].at[lane]), item);
      }
    }
  }
}

}  // namespace arboleda

#endif
