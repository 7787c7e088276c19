#ifndef ARBOLEDA_CORE_LEARNERS_FOREST_H
#define ARBOLEDA_CORE_LEARNERS_FOREST_H

#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/training_set.h"
#include "core/learners/balancer.h"
#include "core/learners/member.h"
#include "core/sampling/bag.h"
#include "core/tree/growth_rules.h"

namespace arboleda {

struct ForestRules {
  GrowthRules tree;
  Sampling sampling;
  bool size_counts_draws = true;     // if false, a row drawn twice adds one to a node's size
  Balance balance = Balance::kNone;  // what is done to each tree's bag
  bool unsupervised = false;         // each tree redraws the second half of the rows
  bool with_masses = false;          // whether leaves are pooled by their masses; not under balance
  // If not empty, every row: each node's cases are then in this order, from one end or the other.
  std::vector<std::uint32_t> row_order = {};
};

// Grows one tree from each stream (Breiman 2001). Bagging is a forest that tries every variable.
std::vector<Member> grow_forest(const TrainingSet& data, const ForestRules& rules,
                                Span<const Random> streams, const Execution& execution);

}  // namespace arboleda

#endif
