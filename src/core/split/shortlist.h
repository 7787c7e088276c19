#ifndef ARBOLEDA_CORE_SPLIT_SHORTLIST_H
#define ARBOLEDA_CORE_SPLIT_SHORTLIST_H

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/base/radix_sort.h"
#include "core/split/batch.h"
#include "core/split/binning.h"

namespace arboleda {

// Finds and sorts the few cases of a batch that lie in some of a lane's bins.
class Shortlist {
 public:
  // The codes and positions of the cases whose bin is_wanted(), in order. They last until the next
  // call.
  template <class Vectors, class IsWanted>
  ARBOLEDA_INLINE Span<const Keyed> take(const Batch& batch, std::size_t lane,
                                         const Binning& binning, const IsWanted& is_wanted) {
    const Span<const Code> codes = batch.codes(lane);
    std::uint32_t* const positions = scratch(positions_, codes.size()).data();
    std::size_t n_found = 0;
    Chunk bins;
    for (std::size_t begin = 0; begin < codes.size(); begin += kChunk) {
      const std::size_t size = std::min(kChunk, codes.size() - begin);
      binning.find_bins<Vectors>(codes.subspan(begin, size), lane, 1, 0, bins);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < size; ++i) {
        positions[n_found] = static_cast<std::uint32_t>(begin + i);
        n_found += static_cast<std::size_t>(is_wanted(bins[i]));
      }
    }
    const Span<Keyed> found = scratch(sorted_, n_found);
    for (std::size_t i = 0; i < n_found; ++i) found[i] = {codes[positions[i]], positions[i]};
    radix_sort(found, sort_buffer_);
    return found;
  }

 private:
  Buffer<std::uint32_t> positions_;
  Buffer<Keyed> sorted_;
  Buffer<Keyed> sort_buffer_;
};

}  // namespace arboleda

#endif
