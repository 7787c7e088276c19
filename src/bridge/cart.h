#ifndef ARBOLEDA_BRIDGE_CART_H
#define ARBOLEDA_BRIDGE_CART_H

// A Tree in rpart's layout, and back:
//
//   frame        a row for each node, in preorder, which alone gives the tree's shape
//   splits       for each inner node in turn: its split, its competitors and its surrogates
//   csplit       for each split of a factor, where its levels go
//   projections  beyond rpart: for each row of `splits`, NULL or the projection that it cuts

#include <cstdint>
#include <vector>

#include "bridge/bridge.h"
#include "core/outcome/outcome.h"
#include "core/tree/tree.h"

namespace arboleda {

namespace rpart_layout {

// In the frame's `var` and the names of the rows of `splits`, what stands for no one variable.
constexpr const char* kLeafLabel = "<leaf>";
constexpr const char* kProjectionLabel = "<projection>";

// The columns of `splits`. For a threshold, ncat is -1 if the values below it go left, or else 1,
// and index is the cut. For a factor, they are its number of levels and its row of `csplit`.
enum Column : std::uint8_t { kRows, kNcat, kImprove, kIndex, kAdj, kColumns };

// The cells of `csplit`.
constexpr int kGoesLeft = 1;
constexpr int kNoSide = 2;
constexpr int kGoesRight = 3;

}  // namespace rpart_layout

struct CartTree {
  Tree tree;                               // without competitors or stopped risks
  std::vector<std::uint32_t> row_of_node;  // in `frame`, from 0
};

// From a model of cart() or get_tree(). `n_levels` describes the variables, as in a Table. Every
// index is checked, so a damaged object throws DamagedModel.
CartTree cart_tree_from(SEXP fit, Span<const std::uint32_t> n_levels);

// The same without the nodes' values, which placing rows does not need.
CartTree cart_routes_from(SEXP fit, Span<const std::uint32_t> n_levels);

// A list of those four parts and, by row of `frame`, each node's `index` from 1 and whether it
// sends values that are `missing_left`. `schema` is the model's, and `complexities` go by node.
Rcpp::List tree_to_r(const Tree& tree, Span<const double> complexities, const Outcome& outcome,
                     SEXP schema);

}  // namespace arboleda

#endif
