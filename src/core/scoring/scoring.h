#ifndef ARBOLEDA_CORE_SCORING_SCORING_H
#define ARBOLEDA_CORE_SCORING_SCORING_H

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/training_set.h"
#include "core/sampling/bag.h"
#include "core/scoring/pool.h"

namespace arboleda {

// Called as visit(tree, first_row, leaves) for each tree and block of rows, from several threads.
// One thread takes a block through all the trees, in order.
using LeafVisitor = std::function<void(std::size_t, std::size_t, Span<const std::uint32_t>)>;

// Where to put what is wanted of a pass over some rows. Matrices are by column, with a row for each
// row of the table; an empty span is not wanted.
struct Scores {
  Span<double> scores;         // Ensemble::n_outputs() columns; NaN for a row that met no tree
  Span<double> votes;          // the same, with Pooling::kVote
  Span<std::int32_t> n_trees;  // that each row met
  // A row for each tree: the weighted mean error of the trees up to it, over the rows that have met
  // one. The first column is for all rows, and one follows for each class.
  Span<double> error_curve;
  LeafVisitor visit_leaves = nullptr;  // not out of bag
  Span<double> masses = {};            // of each row's leaves, added to these; only with `n_trees`
};

// Scores each row by all the trees or, given `out_of_bag`, by those that left it out. Only an error
// curve needs the response and the judge. Sums run in one order for any number of threads.
void score(const Ensemble& ensemble, const TrainingSet& rows, const OutOfBag* out_of_bag,
           const Judge& judge, const Scores& wanted, const Execution& execution);

// Visits every row's leaves and, if `scores` has room for them, scores the rows on the same way.
void for_each_leaf(const Ensemble& ensemble, const Table& table, const Execution& execution,
                   const LeafVisitor& visit, Span<double> scores = {});

}  // namespace arboleda

#endif
