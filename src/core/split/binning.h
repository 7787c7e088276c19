#ifndef ARBOLEDA_CORE_SPLIT_BINNING_H
#define ARBOLEDA_CORE_SPLIT_BINNING_H

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/base/bits.h"
#include "core/base/simd.h"
#include "core/split/batch.h"

namespace arboleda {

// Each lane's bins. They span the node's own range of codes, and are 2^shift codes wide but for
// the pivot's, which holds it alone.
struct Binning {
  static constexpr std::size_t kMaxBins = 1536;

  LaneCodes pivot;
  LaneCodes pivot_bin;
  LaneCodes shift;
  LaneCodes origin;  // of the first bin; it may wrap below zero
  LaneCodes n_bins;

  // Makes about 2^bits bins, or fewer if each code can have its own.
  void span(std::size_t lane, Code lowest, Code highest, Code wanted_pivot, int bits) {
    shift.at[lane] = static_cast<Code>(std::max(bit_width(highest - lowest) - bits, 0));
    pivot.at[lane] = std::clamp(wanted_pivot, lowest, highest);
    pivot_bin.at[lane] = (pivot.at[lane] - lowest + slack(lane)) >> shift.at[lane];
    origin.at[lane] = pivot.at[lane] - (pivot_bin.at[lane] << shift.at[lane]);
    n_bins.at[lane] = bin_of(highest, lane) + 1;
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
};

// Cases are binned this many at a time, so that their bins stay in the nearest cache.
constexpr std::size_t kChunk = 64;

// Binning::bin_of() for the `size` cases from `begin`, in every lane: places[i] is set to `starts`
// plus `step` times the bins of case begin + i.
template <class Vectors>
ARBOLEDA_INLINE inline void find_bins(const Batch& batch, std::size_t begin, std::size_t size,
                                      const Binning& binning, Code step, const LaneCodes& starts,
                                      std::array<LaneCodes, kChunk>& places) {
  using Words = typename Vectors::Words;
  const LaneCodes* const codes = &batch.codes[begin];
  for (std::size_t first = 0, n_lanes = batch.n_lanes; first < n_lanes; first += Vectors::kFloats) {
    typename Vectors::Ints pivot, signed_codes;
    Words shift, origin, start, words;
    load(pivot, &binning.pivot.at[first]);
    load(shift, &binning.shift.at[first]);
    load(origin, &binning.origin.at[first]);
    load(start, &starts.at[first]);
    const Words slack = ((Words{} + 1) << shift) - 1;
    for (std::size_t i = 0; i < size; ++i) {
      load(signed_codes, &codes[i].at[first]);
      load(words, &codes[i].at[first]);
      words += (slack & reinterpret_cast<Words>(signed_codes > pivot)) - origin;
      words = (words >> shift) * step + start;
      store(&places[i].at[first], words);
    }
  }
}

}  // namespace arboleda

#endif
