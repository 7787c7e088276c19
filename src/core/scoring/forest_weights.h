#ifndef ARBOLEDA_CORE_SCORING_FOREST_WEIGHTS_H
#define ARBOLEDA_CORE_SCORING_FOREST_WEIGHTS_H

// A forest's distribution of the response for a row is one of weights on the training rows
// (Meinshausen 2006). Each tree shares one unit equally among those in the row's leaf. A training
// row's total is then multiplied by its case weight (Athey, Tibshirani and Wager 2019), which so
// counts however small the leaves are.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/sampling/bag.h"
#include "core/scoring/leaf_rows.h"

namespace arboleda {

// A forest whose leaves know their training rows.
struct TabledForest {
  const Ensemble& ensemble;
  std::vector<LeafRows> tables;  // by tree
  const Sampling& sampling;      // with the case weights
  Span<const Random> streams;
  Span<const std::uint32_t> order;  // every training row, in the order in which they are wanted
};

struct RankWeight {
  std::uint32_t rank;  // the training row is order[rank]
  double weight;
};

// Called once for each row, from several threads. The weights are positive, on no particular scale,
// and in order of rank. There are none if no tree counted.
using WeightVisitor = std::function<void(std::size_t row, Span<const RankWeight>)>;

// Weighs the training rows for each row of the table. Without one, it does so for each training row
// by the trees that left it out, and as if it and the rest of its group were in no leaf. A row
// costs the total size of its leaves, so one that `firsts` shows to repeat an earlier row is passed
// over: see first_alike().
void for_each_weighting(const TabledForest& forest, const Table* table,
                        Span<const std::uint32_t> firsts, const Execution& execution,
                        const WeightVisitor& visit);

}  // namespace arboleda

#endif
