#ifndef ARBOLEDA_CORE_METRICS_RANKING_H
#define ARBOLEDA_CORE_METRICS_RANKING_H

// Rows of two classes ranked by a score, and the figures of ROC analysis that follow from it.
// A *tie* is all the rows that have one score, be it a single row.

#include <cstddef>
#include <vector>

#include "core/base/radix_sort.h"
#include "core/base/span.h"

namespace arboleda {

// Fewer than 2^31 rows. No score is NaN. Weights are positive, or empty for all ones.
struct ScoredRows {
  Span<const double> scores;
  Span<const int> is_positive;
  Span<const double> weights;
};

// The weight of some rows in each class.
struct ClassWeights {
  double positive = 0;
  double negative = 0;
};

// One element for each tie, from the highest score down. The weights are those of the rows whose
// score is at least the tie's.
struct Tally {
  std::vector<double> scores;
  std::vector<double> positives;
  std::vector<double> negatives;
};

class Ranking {
 public:
  // Takes linear time. The rows must outlive the ranking.
  explicit Ranking(const ScoredRows& rows);

  // The chance that a positive row outscores a negative one, ties counting half.
  double area_under_curve() const;

  Tally tally() const;

  // Writes, for each row, the share of the other class that it is rightly ordered against, ties
  // counting half (DeLong, DeLong and Clarke-Pearson, 1988). Either class's mean is the area.
  void placements(Span<double> shares) const;

 private:
  // Calls visit(members, above, through) for each tie from the highest score down, with the weights
  // of the rows above it, without and with its own. Returns the weights of all rows.
  template <class Visit>
  ClassWeights for_each_tie(Visit visit) const;

  ScoredRows rows_;
  Buffer<Keyed> ranked_;
};

}  // namespace arboleda

#endif
