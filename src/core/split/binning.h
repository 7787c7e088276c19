#ifndef ARBOLEDA_CORE_SPLIT_BINNING_H
#define ARBOLEDA_CORE_SPLIT_BINNING_H

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/base/bits.h"
#include "core/base/shuffles.h"
#include "core/base/simd.h"
#include "core/split/batch.h"

namespace arboleda {

// The least and the greatest of each lane's codes.
struct CodeRanges {
  LaneCodes lowest;
  LaneCodes highest;

  Code width(std::size_t lane) const { return highest.at[lane] - lowest.at[lane]; }
};

// It also repeats each lane's last code in its spare room, so that whole vectors can be binned.
template <class Vectors>
ARBOLEDA_INLINE inline void find_ranges(Batch& batch, std::size_t first_lane, std::size_t end_lane,
                                        CodeRanges& ranges) {
  using Ints = typename Vectors::Ints;
  for (std::size_t lane = first_lane; lane < end_lane; ++lane) {
    const Span<Code> codes = batch.codes(lane);
    Ints low = Ints{} + static_cast<std::int32_t>(codes[codes.size() - 1]), high = low, some;
    store(codes.end(), low);
    for (std::size_t i = 0; i < codes.size(); i += Vectors::kFloats) {
      load(some, &codes[i]);
      keep_least(low, some);
      keep_greatest(high, some);
    }
    ranges.lowest.at[lane] = static_cast<Code>(-greatest_in(-low));
    ranges.highest.at[lane] = static_cast<Code>(greatest_in(high));
  }
}

// Cases are binned this many at a time, so that their bins stay in the nearest cache.
constexpr std::size_t kChunk = 256;
struct alignas(kCacheLine) Chunk : std::array<Code, kChunk> {};

// Each lane's bins. They span the node's own range of codes, and are 2^shift codes wide but for
// the pivot's, which holds it alone. The pivot is the missing code or, in a lane without it, the
// commonest code, as that often holds much of the node.
struct Binning {
  static constexpr std::size_t kMaxBins = 1536;

  LaneCodes pivot;
  LaneCodes pivot_bin;
  LaneCodes shift;
  LaneCodes origin;  // of the first bin; it may wrap below zero
  LaneCodes n_bins;

  // Makes about 2^bits bins in each lane, or fewer if each code can have its own.
  void span(const Batch& batch, const CodeRanges& ranges, int bits) {
    n_bins = shift = {};
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      const Code lowest = ranges.lowest.at[lane], highest = ranges.highest.at[lane];
      const Code wanted = lowest == kMissingCode ? kMissingCode : batch.codings[lane]->commonest;
      shift.at[lane] = static_cast<Code>(std::max(bit_width(ranges.width(lane)) - bits, 0));
      pivot.at[lane] = std::clamp(wanted, lowest, highest);
      pivot_bin.at[lane] = (pivot.at[lane] - lowest + slack(lane)) >> shift.at[lane];
      origin.at[lane] = pivot.at[lane] - (pivot_bin.at[lane] << shift.at[lane]);
      n_bins.at[lane] = bin_of(highest, lane) + 1;
    }
  }

  bool holds_many_codes(Code bin, std::size_t lane) const {
    return shift.at[lane] > 0 && bin != pivot_bin.at[lane];
  }

  // A bin's width, less one.
  Code slack(std::size_t lane) const { return (Code{1} << shift.at[lane]) - 1; }

  Code bin_of(Code code, std::size_t lane) const {
    const Code past_pivot = 0 - static_cast<Code>(code > pivot.at[lane]);
    return (code - origin.at[lane] + (slack(lane) & past_pivot)) >> shift.at[lane];
  }

  Code last_code(Code bin, std::size_t lane) const {
    return origin.at[lane] + (bin << shift.at[lane]) + (bin < pivot_bin.at[lane] ? slack(lane) : 0);
  }

  // Sets places[i] to `start` plus `step` times bin_of(codes[i]).
  template <class Vectors>
  ARBOLEDA_INLINE void find_bins(Span<const Code> codes, std::size_t lane, Code step, Code start,
                                 Chunk& places) const {
    using Words = typename Vectors::Words;
    const Code its_pivot = pivot.at[lane], its_origin = origin.at[lane];
    const Code its_slack = slack(lane), its_shift = shift.at[lane];
    for (std::size_t i = 0; i < codes.size(); i += Vectors::kFloats) {
      Words words;
      load(words, &codes[i]);
      const auto past_pivot =
          reinterpret_cast<typename Vectors::Ints>(words) > static_cast<std::int32_t>(its_pivot);
      words = past_pivot ? words + its_slack : words;
      words = ((words - its_origin) >> its_shift) * step + start;
      store(&places[i], words);
    }
  }

  // For each case, calls describe(case) and then add(place) in each of `lanes`, where the place is
  // the lane's start plus `step` times the case's bin.
  template <class Vectors, class Describe, class Add>
  ARBOLEDA_INLINE void tally(const Batch& batch, LaneSet lanes, Code step, const LaneCodes& starts,
                             const Describe& describe, const Add& add) const {
    const Cases cases = batch.cases();
    std::array<Chunk, kLanes> places;
    for (std::size_t begin = 0; begin < cases.size(); begin += kChunk) {
      const std::size_t size = std::min(kChunk, cases.size() - begin);
      std::size_t n_lanes = 0;
      for_each_bit(lanes, [&](std::size_t lane) ARBOLEDA_INLINE {
        find_bins<Vectors>(batch.codes(lane).subspan(begin, size), lane, step, starts.at[lane],
                           places[n_lanes++]);
      });
      for (std::size_t i = 0; i < size; ++i) {
        describe(cases[begin + i]);
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          add(places[lane][i]);
          if (lane + 1 == n_lanes) break;
        }
      }
    }
  }
};

}  // namespace arboleda

#endif
