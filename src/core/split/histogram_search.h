#ifndef ARBOLEDA_CORE_SPLIT_HISTOGRAM_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_HISTOGRAM_SEARCH_H

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/base/simd.h"
#include "core/outcome/outcome.h"
#include "core/split/agreement_criterion.h"
#include "core/split/batch.h"
#include "core/split/histogram.h"
#include "core/split/shortlist.h"

namespace arboleda {

// The threshold search for large nodes: exact, at close to the cost of a histogram.
//
// One pass tallies the cases into bins that span the node's own range of codes. A sweep scores the
// cuts between bins and bounds those within each. Only the cases of the few bins whose bound
// reaches the best cut are then sorted and scanned.
class HistogramSearch {
 public:
  void search(Batch& batch, AnyCriterion criterion, VectorPath path);

  // The same, scoring each lane on the cases that have a value in it.
  void search_present(Batch& batch, AnyCriterion criterion, VectorPath path);
  void search_present(Batch& batch, const AgreementCriterion& criterion, VectorPath path);

 private:
  // For each lane, no less than the gain of any cut inside a bin.
  struct alignas(32) Bounds {
    std::array<double, kLanes> at;
  };

  template <class Criterion>
  void search_present_with(Batch& batch, const Criterion& criterion, VectorPath path);
  template <class CriterionOf>
  void find_cuts(Batch& batch, const CriterionOf& criterion_of, VectorPath path);
  template <class Vectors, bool kConstrained, class CriterionOf>
  void sweep_lanes(Batch& batch, std::size_t first, const CriterionOf& criterion_of);
  template <class Criterion>
  void sweep_lane(Batch& batch, std::size_t lane, Criterion& criterion);
  Span<const Keyed> sort_promising(const Batch& batch, std::size_t lane, Shortlist& shortlist,
                                   VectorPath path) const;
  template <class Criterion>
  void refine(Batch& batch, std::size_t lane, Criterion& criterion, Span<const Keyed> sorted,
              VectorPath path);
  template <class CriterionOf>
  void refine_together(Batch& batch, const CriterionOf& criterion_of, VectorPath path);

  Histogram histogram_;
  Buffer<Bounds> bounds_ = Buffer<Bounds>(Binning::kMaxBins);
  Bounds greatest_bounds_{};
  std::array<Shortlist, kLanes> shortlists_;
};

}  // namespace arboleda

#endif
