#ifndef ARBOLEDA_CORE_OUTCOME_OUTCOME_H
#define ARBOLEDA_CORE_OUTCOME_OUTCOME_H

#include <cstdint>
#include <optional>
#include <vector>

#include "core/tree/tree.h"

namespace arboleda {

// How class probabilities become a class.
struct Decision {
  // Of two classes, the positive is chosen if its probability reaches the threshold.
  struct Pair {
    std::uint32_t negative;
    std::uint32_t positive;
    double threshold;
  };

  // Of more: with cut-offs, the class whose probability is the greatest multiple of its own; else,
  // with a loss[truth + n_classes * predicted], the one of least expected loss; else the likeliest.
  // Ties go to the first.
  std::vector<double> cutoffs;
  std::vector<double> loss;
  std::optional<Pair> pair;

  std::uint32_t of(Span<const double> probabilities) const;
  bool takes_likeliest() const {
    return pair ? pair->threshold == 0.5 : cutoffs.empty() && loss.empty();
  }
};

// What a node predicts from its totals, and what that costs when it is wrong.
struct Outcome {
  std::uint32_t n_classes = 0;        // zero in regression
  std::vector<double> prior_factors;  // a class's prior over its share of the data; empty for ones
  std::vector<double> loss;           // as in Decision; empty for 0-1 loss
  bool brier = false;  // whether a node is judged on its probabilities, not its class

  double prior_factor(std::uint32_t label) const {
    return prior_factors.empty() ? 1 : prior_factors[label];
  }
  void set_shares(Span<ClassTotal> classes) const;
  std::uint32_t best_class(Span<const ClassTotal> classes) const;
};

// The error of one node's prediction, for any response.
class NodeError {
 public:
  NodeError(const Outcome& outcome, const Tree& tree, const Node& node);

  double operator()(double response) const;

  // The total error on the node's own classes.
  double on_own_classes() const;

 private:
  const Outcome* outcome_;
  Span<const ClassTotal> classes_;
  double mean_;
  std::uint32_t best_class_ = 0;
  double squared_shares_ = 0;
};

}  // namespace arboleda

#endif
