// A model's trees as plain tables, for the exporters. Nodes, variables and levels count from 1.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "bridge/cart.h"
#include "bridge/model.h"

using namespace arboleda;

namespace {

int from_one(std::size_t index) { return static_cast<int>(index) + 1; }

// A row for each node: its `left` child, or zero; and whether missing values go right, or NA.
class NodeTable {
 public:
  std::size_t size() const { return left_.size(); }

  // `root` is the place in the table of the first node of this node's tree.
  void add(const Node& node, std::size_t root) {
    const Side missing = node.split.missing;
    left_.push_back(node.is_leaf() ? 0 : from_one(root + node.left));
    missing_right_.push_back(missing == Side::kUnknown ? NA_INTEGER : static_cast<int>(missing));
  }

  Rcpp::List to_r() const {
    return Rcpp::List::create(Rcpp::Named("left") = copy_to_r(left_),
                              Rcpp::Named("missing_right") = copy_to_r(missing_right_));
  }

 private:
  std::vector<int> left_, missing_right_;
};

// A row for each question: its `node`, `variable` (NA for a projection), `cut` and whether it is
// `reversed`. The `sides` of a subset have a row for each level that has one.
class QuestionTable {
 public:
  void add(const Question& question, std::size_t node) {
    node_.push_back(from_one(node));
    variable_.push_back(question.projection() == nullptr ? from_one(question.variable)
                                                         : NA_INTEGER);
    cut_.push_back(question.cut);
    reversed_.push_back(static_cast<int>(question.reversed));
    if (const Subset* subset = question.subset()) {
      add_levels(subset->left, Side::kLeft);
      add_levels(subset->right, Side::kRight);
    }
  }

  Rcpp::List to_r() const {
    const Rcpp::List sides = Rcpp::List::create(Rcpp::Named("question") = copy_to_r(question_),
                                                Rcpp::Named("level") = copy_to_r(level_),
                                                Rcpp::Named("right") = copy_to_r(right_));
    return Rcpp::List::create(
        Rcpp::Named("node") = copy_to_r(node_), Rcpp::Named("variable") = copy_to_r(variable_),
        Rcpp::Named("cut") = copy_to_r(cut_), Rcpp::Named("reversed") = copy_to_r(reversed_),
        Rcpp::Named("sides") = sides);
  }

 private:
  void add_levels(const std::vector<std::uint32_t>& levels, Side side) {
    question_.insert(question_.end(), levels.size(), static_cast<int>(node_.size()));
    right_.insert(right_.end(), levels.size(), static_cast<int>(side));
    level_.insert(level_.end(), levels.begin(), levels.end());
  }

  std::vector<int> node_, variable_, reversed_, question_, level_, right_;
  std::vector<double> cut_;
};

// A row for each `output` for which a leaf has a `value`, with the leaf's `node` and `mass`.
class LeafTable {
 public:
  void add(const Ensemble& ensemble, const PackedTree& tree, std::uint32_t leaf, std::size_t root) {
    const auto add_value = [&](std::uint32_t output, double value) {
      node_.push_back(from_one(root + leaf));
      output_.push_back(from_one(output));
      value_.push_back(value);
      mass_.push_back(tree.mass(leaf));
    };
    if (!ensemble.format.holds_shares()) return add_value(0, tree.mean(leaf));
    if (ensemble.pooling == Pooling::kVote) return add_value(tree.vote(leaf), 1);
    tree.for_each_share(leaf, add_value);
  }

  Rcpp::List to_r() const {
    return Rcpp::List::create(
        Rcpp::Named("node") = copy_to_r(node_), Rcpp::Named("output") = copy_to_r(output_),
        Rcpp::Named("value") = copy_to_r(value_), Rcpp::Named("mass") = copy_to_r(mass_));
  }

 private:
  std::vector<int> node_, output_;
  std::vector<double> value_, mass_;
};

// Digits that read back exactly. With an exponent, no database takes them for a decimal.
void append_number(std::string& text, double number, const std::string& infinity) {
  if (std::isnan(number)) return;
  if (std::isinf(number)) {
    text.append(number < 0 ? "-" : "").append(infinity);
  } else if (std::abs(number) < 1e15 && number == std::floor(number)) {
    text.append(std::to_string(static_cast<std::int64_t>(number))).append("e0");
  } else {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.16e", number);
    text.append(digits.data());
  }
}

}  // namespace

// The `nodes`, `questions` and `leaves` of all of an ensemble's trees, and their `roots`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_ensemble_tables(const Rcpp::List& forest, const Rcpp::List& predictors) {
  const RTable table(predictors);
  const REnsemble ensemble(forest, table.view().n_levels);
  NodeTable nodes;
  QuestionTable questions;
  LeafTable leaves;
  std::vector<int> roots;
  for (const PackedTree& packed : ensemble.view().trees) {
    const std::size_t root = nodes.size();
    roots.push_back(from_one(root));
    const Tree tree = packed.unpack_splits();
    for (std::uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const Node& node = tree.nodes[index];
      nodes.add(node, root);
      node.is_leaf() ? leaves.add(ensemble.view(), packed, index, root)
                     : questions.add(node.split.question, root + index);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("nodes") = nodes.to_r(), Rcpp::Named("questions") = questions.to_r(),
      Rcpp::Named("leaves") = leaves.to_r(), Rcpp::Named("roots") = copy_to_r(roots));
}

// The `nodes` of a tree from cart(), their `rows` in its frame, and the `questions` that each asks
// in turn: its own, and then its surrogates if they are used.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_cart_tables(const Rcpp::List& fit, const Rcpp::List& predictors) {
  const RTable table(predictors);
  const CartTree cart = cart_routes_from(fit, table.view().n_levels);
  const Tree& tree = cart.tree;
  NodeTable nodes;
  QuestionTable questions;
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Node& node = tree.nodes[index];
    nodes.add(node, 0);
    if (node.is_leaf()) continue;
    questions.add(node.split.question, index);
    if (!tree.uses_surrogates || tree.alternatives.empty()) continue;
    for (const Surrogate& surrogate : tree.alternatives[index].surrogates) {
      questions.add(surrogate.question, index);
    }
  }
  return Rcpp::List::create(Rcpp::Named("nodes") = nodes.to_r(),
                            Rcpp::Named("questions") = questions.to_r(),
                            Rcpp::Named("rows") = rows_to_r(cart.row_of_node));
}

// paste0() of some columns of one length or of length 1, collapsed over the runs of rows that have
// these `ends`. R would intern the text of each row. NaN gives no text.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject core_paste_runs(const Rcpp::List& columns, const Rcpp::IntegerVector& ends,
                              const std::string& infinity) {
  std::vector<std::string> runs;
  R_xlen_t row = 0;
  for (const int end : ends) {
    std::string& text = runs.emplace_back();
    for (; row < end; ++row) {
      for (SEXP column : columns) {
        const R_xlen_t at = XLENGTH(column) == 1 ? 0 : row;
        require(at < XLENGTH(column), "trees");
        if (TYPEOF(column) == STRSXP) {
          text.append(CHAR(STRING_ELT(column, at)));
        } else if (TYPEOF(column) == INTSXP) {
          text.append(std::to_string(INTEGER_ELT(column, at)));
        } else {
          append_number(text, REAL_ELT(column, at), infinity);
        }
      }
    }
  }
  return copy_to_r(runs);
}
