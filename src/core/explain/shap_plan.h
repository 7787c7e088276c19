#ifndef ARBOLEDA_CORE_EXPLAIN_SHAP_PLAN_H
#define ARBOLEDA_CORE_EXPLAIN_SHAP_PLAN_H

// All that SHAP needs of one tree and one output and that does not depend on the row. shap.cpp
// gives the mathematics.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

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
  std::uint32_t variable = 0;
  std::uint32_t depth = 0;
  std::uint32_t earlier = kNoEarlier;  // the last of those branches
  std::uint8_t side = 0;               // of its parent
  std::array<bool, 2> has_leaf{};
  bool asks_if_stops = false;
};

struct ShapPlan {
  const Summand* summand = nullptr;
  std::vector<ShapStep> steps;  // in preorder; a subtree with one value throughout is a leaf
  std::size_t n_points = 0;     // of the quadrature
  std::size_t n_levels = 0;
  double baseline = 0;
};

// Makes plans, and keeps its working memory from one to the next.
class ShapPlanner {
 public:
  explicit ShapPlanner(const Table& table) : table_(table) {}

  // The output is the mean, or the share of class `label`. Throws if a split asks about several
  // variables at once.
  void make(ShapPlan& plan, const Summand& summand, std::optional<std::uint32_t> label);

 private:
  // What a subtree predicts and, unless it is flat, the split at its root.
  struct Summary {
    Fork fork;
    double weight;
    double own;  // for a row that rests at its root
    double expected;
    double left_share;
    std::uint32_t variable;
    bool is_flat;
    bool may_stop;
    bool has_parent;
  };

  // A step on the way to the one being made.
  struct Ancestor {
    std::uint32_t variable;
    std::uint32_t side;  // that the way takes
    double cover;
    double left_share;
    std::size_t n_variables;  // distinct ones, down to here
  };

  // Where a step is to be made.
  struct Place {
    std::uint32_t node;
    std::uint32_t depth;
    std::uint8_t side;
    bool asks_if_stops;
  };

  void summarise_tree(const Summand& summand, std::optional<std::uint32_t> label);
  void summarise_packed(const Summand& summand, std::optional<std::uint32_t> label);
  void summarise_leaf(std::uint32_t node, double weight, double value);
  void summarise_split(const Split& split, std::uint32_t node, std::uint32_t left_child,
                       bool has_surrogates);
  std::size_t extend_path(ShapStep& step);

  const Table& table_;
  std::vector<Summary> summaries_;  // by node
  std::vector<Ancestor> path_;      // by depth
  std::vector<Place> pending_;      // right children that wait for their siblings
};

}  // namespace arboleda

#endif
