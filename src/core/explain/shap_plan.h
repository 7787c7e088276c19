#ifndef ARBOLEDA_CORE_EXPLAIN_SHAP_PLAN_H
#define ARBOLEDA_CORE_EXPLAIN_SHAP_PLAN_H

// All that SHAP needs of one tree and one output and that does not depend on the row. shap.cpp
// gives the mathematics.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/explain/quadrature.h"
#include "core/explain/tree_sum.h"

namespace arboleda {

// A question about one variable. Where a row may stop short of a leaf, a split is two steps: the
// first asks whether it stops, and has on its left a leaf that covers no training data.
struct ShapStep {
  static constexpr std::uint32_t kNoEarlier = 0;
  // Numbers the branches that lead to a step, and their siblings.
  static std::uint32_t branch(std::uint32_t depth, std::uint32_t side) {
    return 1 + 2 * depth + side;
  }

  Fork fork;
  double left_share = 0;  // of the training weight
  double cover = 1;       // the product of the shares of the earlier branches on this variable
  std::array<double, 2> leaf_value{};  // by side
  std::uint32_t node = 0;
  std::uint32_t variable = 0;
  std::uint32_t depth = 0;
  std::uint32_t earlier = kNoEarlier;  // the last of those branches
  std::uint8_t side = 0;               // of its parent
  std::array<bool, 2> has_leaf{};
  bool asks_if_stops = false;
};

struct ShapPlan {
  // The output is the mean, or the share of class `label`, times `weight`. Throws if a split asks
  // about several variables at once.
  ShapPlan(const Tree& tree, double weight, std::optional<std::uint32_t> label, const Table& table);

  std::vector<ShapStep> steps;  // in preorder; a subtree with one value throughout is a leaf
  std::vector<QuadraturePoint> points;
  std::size_t n_levels = 0;
  double baseline = 0;
};

}  // namespace arboleda

#endif
