#ifndef ARBOLEDA_BRIDGE_LEAF_ROWS_H
#define ARBOLEDA_BRIDGE_LEAF_ROWS_H

#include <cstddef>
#include <cstdint>
#include <functional>

#include "bridge/bridge.h"
#include "core/scoring/forest_weights.h"

namespace arboleda {

// One row's results. Its cells start as NA.
struct ResultRow {
  double* first;
  std::size_t stride;

  double& operator[](std::size_t column) const { return first[column * stride]; }
};

// A matrix with a row for each row of a `weighing`, from the R function new_weighing(). Several
// threads call summarise(weights, result), once for each distinct row that has any weights.
Rcpp::NumericMatrix summarise_weights(
    const Rcpp::List& weighing, std::size_t n_columns, const Rcpp::List& job,
    const std::function<void(Span<const RankWeight>, ResultRow)>& summarise);

}  // namespace arboleda

#endif
