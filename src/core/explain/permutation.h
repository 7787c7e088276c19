#ifndef ARBOLEDA_CORE_EXPLAIN_PERMUTATION_H
#define ARBOLEDA_CORE_EXPLAIN_PERMUTATION_H

#include <cstdint>

#include "core/base/parallel.h"
#include "core/data/training_set.h"
#include "core/sampling/bag.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

// Where to put the importances, in matrices by column, with a row for each variable. They must
// start at zero.
struct PermutationImportance {
  // The mean over trees of the rise in error, and of its square: a column for each class, if there
  // are classes, then one for all rows.
  Span<double> mean;
  Span<double> mean_square;
  Span<double> by_row;  // the mean over the trees that left the row out; empty if not wanted
};

// How much each tree's out-of-bag error rises when one variable is permuted among its out-of-bag
// rows (Breiman 2001, section 10), averaged over `n_permutations`. A row is routed again only for
// the variables on its path, and only from the first node that turns it aside, so the cost does not
// grow with the number of variables.
void permutation_importance(const Ensemble& ensemble, const Outcome& outcome,
                            const TrainingSet& data, const Sampling& sampling,
                            Span<const Random> streams, std::uint32_t n_permutations,
                            const PermutationImportance& wanted, const Execution& execution);

}  // namespace arboleda

#endif
