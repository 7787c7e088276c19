#ifndef ARBOLEDA_CORE_SPLIT_COUNT_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_COUNT_SEARCH_H

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/split/batch.h"
#include "core/split/binning.h"
#include "core/split/count_table.h"
#include "core/split/shortlist.h"
#include "core/split/split_rules.h"

namespace arboleda {

// The threshold search for the Gini index of whole weights, which is what a forest of classifiers
// asks at nearly every node. Counts are small and their sums are exact in any order, so a vector
// can hold neighbouring bins, and bins can be many.
//
// A screen in single precision gives each bin a bound. The few bins whose bound comes within
// rounding of the best cut are then scored exactly, and sorted if they may hide a better one.
class CountSearch {
 public:
  explicit CountSearch(const SplitRules& rules);

  // Finds the batch's best cut. Returns false, with nothing found, if the rules or the batch ask
  // for more than that, or if more than two classes span too many codes to give each a bin.
  bool search(Batch& batch, const Sample& sample);

 private:
  using Count = CountTable::Count;

  // What a screen saw: the greatest bound at each element of its vectors, and the best score of a
  // cut between bins.
  struct Peaks {
    std::array<float, kMostLanes> bounds;
    std::size_t width;
    float score;
  };

  template <class Vectors>
  bool choose_bins(Batch& batch);
  template <class Vectors>
  Peaks screen();
  template <class Vectors, class Judge>
  Peaks screen_with(const Judge& judge);
  float least_bound_for(double score) const;
  template <class LeftOf>
  double gain_of(const LeftOf& left_of) const;
  LaneSet score_promising_bins(Batch& batch, const Peaks& peaks);
  template <class Vectors>
  void refine(Batch& batch, std::size_t lane);

  const SplitRules& rules_;
  bool knows_rules_;
  Span<const ClassTotal> classes_;
  double weight_ = 0;
  Binning binning_{};
  bool is_coarse_ = false;
  CountTable table_;
  Buffer<float> bounds_;  // by place; negative where there is nothing to find
  float least_bound_ = 0;
  Shortlist shortlist_;
};

}  // namespace arboleda

#endif
