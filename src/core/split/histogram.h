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

// The tallies of a batch's cases, by lane and bin.
class Histogram {
 public:
  // Each code gets its own bin if no lane spans more than `most_codes`.
  template <class Criterion>
  void fill(Batch& batch, const Criterion& criterion, std::size_t most_codes, VectorPath path) {
    const auto by_lanes = [&](const auto& kernel) ARBOLEDA_INLINE {
      batch.crew().divide(
          batch.cases().size(), batch.n_lanes, [&](std::size_t begin, std::size_t end) {
            with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE { kernel(vectors, begin, end); });
          });
    };
    CodeRanges ranges;
    by_lanes([&](auto vectors, std::size_t begin, std::size_t end)
                 ARBOLEDA_INLINE { find_ranges<decltype(vectors)>(batch, begin, end, ranges); });
    choose_bins(batch, ranges, criterion.width(), most_codes);
    by_lanes([&](auto vectors, std::size_t begin, std::size_t end) ARBOLEDA_INLINE {
      tally<decltype(vectors)>(batch, lanes_between(begin, end), criterion);
    });
  }

  const Binning& binning() const { return binning_; }
  Quad* tallies(std::size_t lane) { return &tallies_[first_tally_.at[lane]]; }

  void empty_lane(std::size_t lane) { binning_.n_bins.at[lane] = binning_.shift.at[lane] = 0; }

 private:
  // Finer bins take longer to sweep, and coarser ones leave more cases to sort.
  static constexpr std::size_t kCasesPerBin = 8;
  static constexpr std::size_t kVastCases = 1 << 17;

  void choose_bins(const Batch& batch, const CodeRanges& ranges, std::size_t width,
                   std::size_t most_codes);
  template <class Vectors, class Criterion>
  void tally(const Batch& batch, LaneSet lanes, const Criterion& criterion);

  Binning binning_{};
  LaneCodes first_tally_{};
  std::vector<Quad> tallies_;
};

inline void Histogram::choose_bins(const Batch& batch, const CodeRanges& ranges, std::size_t width,
                                   std::size_t most_codes) {
  const std::size_t size = batch.cases().size();
  Code widest = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    widest = std::max(widest, ranges.width(lane));
  }
  const bool by_code = widest < std::min(most_codes, Binning::kMaxBins);
  // In a vast node, coarse bins would bound a variable without signal too loosely to skip any.
  const int most_bits = size >= kVastCases ? 10 : 8;
  const int bits =
      by_code ? bit_width(widest) : std::clamp(bit_width(size / kCasesPerBin), 4, most_bits);
  binning_.span(batch, ranges, bits);
  first_tally_ = {};
  const std::size_t gap = batch.is_shared() ? kQuadsApart : 0;
  std::size_t n_quads = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    first_tally_.at[lane] = static_cast<Code>(n_quads);
    n_quads += binning_.n_bins.at[lane] * width + gap;
  }
  // A vector of lanes reads on until the last of them is out of bins.
  std::memset(scratch(tallies_, n_quads + Binning::kMaxBins).data(), 0, n_quads * sizeof(Quad));
}

template <class Vectors, class Criterion>
ARBOLEDA_INLINE inline void Histogram::tally(const Batch& batch, LaneSet lanes,
                                             const Criterion& criterion) {
  const auto tally_bytes = static_cast<Code>(criterion.width() * sizeof(Quad));
  char* const tallies = reinterpret_cast<char*>(tallies_.data());
  LaneCodes starts = first_tally_;
  for (Code& start : starts.at) start *= sizeof(Quad);
  typename Criterion::Item item{};
  binning_.tally<Vectors>(
      batch, lanes, tally_bytes, starts,
      [&](const Case& one) ARBOLEDA_INLINE { criterion.describe(one, item); },
      [&](Code offset)
          ARBOLEDA_INLINE { Criterion::add(reinterpret_cast<Quad*>(tallies + offset), item); });
}

}  // namespace arboleda

#endif
