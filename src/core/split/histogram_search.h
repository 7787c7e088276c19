#ifndef ARBOLEDA_CORE_SPLIT_HISTOGRAM_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_HISTOGRAM_SEARCH_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/radix_sort.h"
#include "core/base/simd.h"
#include "core/split/batch.h"

namespace arboleda {

// The threshold search for large nodes: exact, at close to the cost of a histogram.
//
// One pass tallies the cases into bins that span the node's own range of codes. A sweep scores the
// cuts between bins and bounds those within each. Only the cases of the few bins whose bound
// reaches the best cut are then sorted and scanned.
class HistogramSearch {
 public:
  template <class Criterion>
  void search(Batch& batch, Criterion& criterion, VectorPath path);

  // The same, scoring each lane on the cases that have a value in it.
  template <class Criterion>
  void search_present(Batch& batch, const Criterion& criterion, VectorPath path);

 private:
  static constexpr int kMaxBinBits = 8;
  static constexpr std::size_t kMaxBins = (std::size_t{1} << kMaxBinBits) + 1;

  // A code's bin is (code - origin) >> shift. The origin leaves the lowest code alone in the first
  // bin, as it is often far the commonest: a zero, or missing.
  struct Binning {
    LaneCodes origin;
    LaneCodes shift;
    LaneCodes first_tally;
    LaneCodes n_bins;

    Code bin_of(Code code, std::size_t lane) const {
      return (code - origin.at[lane]) >> shift.at[lane];
    }
  };

  struct Promise {
    std::uint32_t bin;
    double bound;
  };

  template <class Vectors>
  void choose_bins(const Batch& batch, std::size_t width);
  template <class Vectors, class Criterion>
  void fill(const Batch& batch, const Criterion& criterion);
  template <class Criterion>
  void sweep_bins(Batch& batch, std::size_t lane, Criterion& criterion, double floor);
  template <class Criterion>
  void refine(Batch& batch, std::size_t lane, Criterion& criterion, double floor);
  Span<const Keyed> sort_promising_cases(const Batch& batch, std::size_t lane, double floor);

  Binning binning_{};
  std::vector<Quad> tallies_;
  std::array<std::vector<Promise>, kLanes> promises_;
  Buffer<Keyed> promising_cases_;
  Buffer<Keyed> sort_buffer_;
};

}  // namespace arboleda

#endif
