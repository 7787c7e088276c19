#ifndef ARBOLEDA_CORE_PROXIMITY_TREE_PAIRS_H
#define ARBOLEDA_CORE_PROXIMITY_TREE_PAIRS_H

// Two rows that meet in m trees meet in both trees of m * m ordered pairs of trees. So a row's sum
// of squared meetings is a sum, over the pairs of trees, of the rows that share both its leaves.
// That takes time linear in the rows however large the leaves are, but quadratic in the trees.

#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/proximity/leaf_index.h"

namespace arboleda {

// As Proximities::squares_in_class(), for an index in which every tree holds every row.
std::vector<double> squares_by_tree_pairs(const LeafIndex& index, Span<const std::int32_t> labels,
                                          const Execution& execution);

// The work of that, where counting one row in one pair of trees is a step.
double steps_by_tree_pairs(const LeafIndex& index);

}  // namespace arboleda

#endif
