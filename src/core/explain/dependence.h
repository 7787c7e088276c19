#ifndef ARBOLEDA_CORE_EXPLAIN_DEPENDENCE_H
#define ARBOLEDA_CORE_EXPLAIN_DEPENDENCE_H

#include <cstdint>

#include "core/base/parallel.h"
#include "core/base/span.h"
#include "core/explain/tree_sum.h"

namespace arboleda {

// The values that a variable is given in turn.
struct Axis {
  std::uint32_t variable;
  Span<const double> values;
};

// Adds to `scores`, an array of the cells of a grid by rows by outputs, each row's score with one
// or two variables set to each cell. A row goes through a tree once, and both ways at a split on
// one of them. The trees must have no projections and no surrogates.
void score_on_grid(const TreeSum& sum, const Table& table, Span<const Axis> axes,
                   Span<double> scores, const Execution& execution);

}  // namespace arboleda

#endif
