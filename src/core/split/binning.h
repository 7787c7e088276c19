#ifndef ARBOLEDA_CORE_SPLIT_BINNING_H
#define ARBOLEDA_CORE_SPLIT_BINNING_H

#include <algorithm>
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

// Binning::bin_of() for a vector of lanes.
template <class Vectors>
class LaneBinner {
 public:
  using Words = typename Vectors::Words;
  using Ints = typename Vectors::Ints;

  ARBOLEDA_INLINE LaneBinner(const Binning& binning, std::size_t first) : first_(first) {
    load(pivot_, &binning.pivot.at[first]);
    load(shift_, &binning.shift.at[first]);
    load(origin_, &binning.origin.at[first]);
    slack_ = ((Words{} + 1) << shift_) - 1;
  }

  ARBOLEDA_INLINE void find(Words& bins, const LaneCodes& codes) const {
    load(bins, &codes.at[first_]);
    const auto past_pivot = reinterpret_cast<Words>(reinterpret_cast<Ints>(bins) > pivot_);
    bins = (bins - origin_ + (slack_ & past_pivot)) >> shift_;
  }

 private:
  std::size_t first_;
  Ints pivot_;
  Words shift_;
  Words origin_;
  Words slack_;
};

}  // namespace arboleda

#endif
