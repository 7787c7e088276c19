#ifndef ARBOLEDA_CORE_SPLIT_SHORTLIST_H
#define ARBOLEDA_CORE_SPLIT_SHORTLIST_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/base/radix_sort.h"
#include "core/split/batch.h"
#include "core/split/binning.h"

namespace arboleda {

// The few cases of a batch that lie in marked bins. One pass finds them for all lanes.
class Shortlist {
 public:
  void clear() { n_lanes_ = 0; }

  // Marks the bins of a lane for which is_wanted(bin) holds.
  template <class IsWanted>
  void mark(std::size_t lane, const Binning& binning, const IsWanted& is_wanted) {
    lanes_[n_lanes_++] = lane;
    for (Code bin = 0; bin < binning.n_bins.at[lane]; ++bin) marks_[lane][bin] = is_wanted(bin);
  }
  Span<const std::size_t> marked_lanes() const { return {lanes_.data(), n_lanes_}; }

  template <class Vectors>
  ARBOLEDA_INLINE void find(const Batch& batch, const Binning& binning) {
    std::uint32_t* const found = scratch(positions_, batch.cases.size()).data();
    const std::array<std::size_t, kLanes> lanes = lanes_;
    const std::size_t n_lanes = n_lanes_;
    std::size_t n_found = 0;
    std::array<LaneCodes, kChunk> bins;
    for (std::size_t begin = 0; begin < batch.cases.size(); begin += kChunk) {
      const std::size_t size = std::min(kChunk, batch.cases.size() - begin);
      find_bins<Vectors>(batch, begin, size, binning, 1, {}, bins);
      for (std::size_t i = 0; i < size; ++i) {
        bool is_marked = false;
#pragma GCC unroll 8
        for (std::size_t k = 0; k < kLanes; ++k) {
          is_marked |= marks_[lanes[k]][bins[i].at[lanes[k]]];
          if (k + 1 == n_lanes) break;
        }
        found[n_found] = static_cast<std::uint32_t>(begin + i);
        n_found += static_cast<std::size_t>(is_marked);
      }
    }
    n_found_ = n_found;
  }

  // The codes and positions of the cases in a lane's marked bins that are still wanted, in order.
  // Of any other bin, only some cases may have been found.
  template <class IsWanted>
  Span<const Keyed> sort(const Batch& batch, std::size_t lane, const Binning& binning,
                         const IsWanted& is_wanted) {
    const Span<Keyed> cases = scratch(sorted_, n_found_);
    std::size_t n_cases = 0;
    for (const std::uint32_t position : Span<std::uint32_t>(positions_.data(), n_found_)) {
      const Code code = batch.codes[position].at[lane];
      cases[n_cases] = {code, position};
      const Code bin = binning.bin_of(code, lane);
      n_cases +=
          static_cast<std::size_t>(marks_[lane][bin]) & static_cast<std::size_t>(is_wanted(bin));
    }
    radix_sort(cases.subspan(0, n_cases), sort_buffer_);
    return cases.subspan(0, n_cases);
  }

 private:
  std::array<std::size_t, kLanes> lanes_{};
  std::size_t n_lanes_ = 0;
  std::array<std::array<bool, Binning::kMaxBins>, kLanes> marks_{};
  Buffer<std::uint32_t> positions_;
  std::size_t n_found_ = 0;
  Buffer<Keyed> sorted_;
  Buffer<Keyed> sort_buffer_;
};

}  // namespace arboleda

#endif
