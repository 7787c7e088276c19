#ifndef ARBOLEDA_CORE_SCORING_ENSEMBLE_H
#define ARBOLEDA_CORE_SCORING_ENSEMBLE_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/scoring/packed_tree.h"
#include "core/scoring/softmax.h"

namespace arboleda {

// How the trees' predictions become the ensemble's score, each tree counting by its weight.
enum class Pooling : std::uint8_t {
  kMean,    // of the leaves' means or class shares
  kVote,    // each tree votes for one class
  kMedian,  // of the leaves' means
};

// A view of a fitted forest, bagging or boosting model.
struct Ensemble {
  const TreeFormat& format;
  std::vector<PackedTree> trees;
  Span<const double> weights;  // empty for ones
  Pooling pooling = Pooling::kMean;
  std::optional<Softmax> softmax;  // it serves decisions; scores are always raw

  double weight(std::size_t tree) const { return weights.empty() ? 1 : weights[tree]; }
  // The number of columns in a score.
  std::size_t n_outputs() const { return format.holds_shares() ? format.n_classes : 1; }
};

}  // namespace arboleda

#endif
