#ifndef ARBOLEDA_CORE_LEARNERS_CART_H
#define ARBOLEDA_CORE_LEARNERS_CART_H

#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/training_set.h"
#include "core/tree/growth_rules.h"
#include "core/tree/tree.h"

namespace arboleda {

// One subtree of the pruning sequence. Everything but `n_splits` is relative to the root's risk.
struct Subtree {
  double cp;
  std::uint32_t n_splits;
  double risk;
  double validated_risk;  // zero without folds
  double standard_error;
};

struct Cart {
  Tree tree;                         // pruned at the rules' cp
  std::vector<double> complexities;  // by node, relative to the root's risk
  std::vector<Subtree> subtrees;     // from the root alone to the whole of `tree`
};

// Every row, once.
std::vector<Case> cases_of(const TrainingSet& data);

// Grows a tree, prunes it at `rules.cp`, and cross-validates its pruning sequence. `folds` gives
// each row's fold, from 0, or is empty. The tree and the folds grow side by side, each with its
// own of the `streams` for any random cuts.
Cart fit_cart(const TrainingSet& data, const GrowthRules& rules, Span<const std::uint32_t> folds,
              const Random& streams, const Execution& execution);

}  // namespace arboleda

#endif
