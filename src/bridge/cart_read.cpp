// From rpart's layout to a Tree.

#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>

#include "bridge/cart.h"
#include "bridge/cells.h"
#include "core/tree/growth_rules.h"

namespace arboleda {
namespace {

using namespace rpart_layout;

class QuestionReader {
 public:
  QuestionReader(SEXP fit, Span<const std::uint32_t> n_levels)
      : n_levels_(n_levels),
        splits_(element(fit, "splits")),
        csplit_(element(fit, "csplit")),
        ordered_(element(element(fit, "schema"), "ordered")),
        variables_(fit, n_levels.size()) {}

  std::size_t n_rows() const { return splits_.n_rows(); }

  Question read(std::size_t row) const {
    Question question{0, splits_.at(row, kNcat) > 0, splits_.at(row, kIndex), nullptr};
    SEXP shape = variables_.projection(row);
    if (shape != R_NilValue) {
      question.shape = std::make_shared<const Shape>(projection(shape));
      question.variable = question.projection()->terms[0].variable;
      return question;
    }
    question.variable = variables_.variable(row);
    const bool is_ordered = ordered_.at(question.variable) != 0;
    if (!is_ordered && n_levels_[question.variable] == 0) return question;
    const std::size_t levels_row = splits_.index(csplit_.n_rows(), row, kIndex);
    return is_ordered ? ordered_question(question.variable, levels_row)
                      : subset_question(question.variable, levels_row);
  }

 private:
  Projection projection(SEXP terms) const {
    const Cells variables(element(terms, "variable"));
    const Cells centres(element(terms, "centre"));
    const Cells coefficients(element(terms, "coefficient"));
    Projection projection;
    if (Rcpp::as<bool>(element(terms, "is_ball"))) projection.kind = Projection::Kind::kBall;
    check_tree(variables.n_rows() > 0);
    for (std::size_t i = 0; i < variables.n_rows(); ++i) {
      projection.terms.push_back(
          {variables.index(n_levels_.size(), i), centres.at(i), coefficients.at(i)});
    }
    return projection;
  }

  Question ordered_question(std::uint32_t variable, std::size_t row) const {
    const double lowest = csplit_.at(row, 0);
    std::size_t n_lower = 1;
    while (n_lower < csplit_.n_columns() && csplit_.at(row, n_lower) == lowest) ++n_lower;
    return {variable, lowest == kGoesRight, static_cast<double>(n_lower) + 0.5, nullptr};
  }

  Question subset_question(std::uint32_t variable, std::size_t row) const {
    Subset subset;
    for (std::uint32_t level = 1; level <= n_levels_[variable]; ++level) {
      const double side = csplit_.at(row, level - 1);
      if (side == kGoesLeft) subset.left.push_back(level);
      if (side == kGoesRight) subset.right.push_back(level);
    }
    return {variable, false, 0, std::make_shared<const Shape>(std::move(subset))};
  }

  Span<const std::uint32_t> n_levels_;
  Cells splits_, csplit_, ordered_;
  SplitVariables variables_;
};

// Makes the nodes, with nothing in them but their children. `labels` is the frame's `var`.
CartTree shape_from(SEXP labels) {
  const Span<const SEXP> label = strings_in(labels);
  check_tree(!label.empty());
  SEXP leaf_label = Rf_mkChar(kLeafLabel);
  CartTree cart;
  cart.tree.nodes.assign(label.size(), Node());
  cart.row_of_node.resize(label.size());
  std::vector<std::uint32_t> pending{0};
  pending.reserve(label.size());
  std::uint32_t left = 1;
  for (std::uint32_t row = 0; row < label.size(); ++row) {
    check_tree(!pending.empty());
    const std::uint32_t node = pending.back();
    pending.pop_back();
    cart.row_of_node[node] = row;
    if (label[row] == leaf_label) continue;
    check_tree(label[row] != NA_STRING && left + 2 <= label.size());
    cart.tree.nodes[node].left = left;
    pending.push_back(left + 1);
    pending.push_back(left);
    left += 2;
  }
  check_tree(pending.empty());
  return cart;
}

void read_values(CartTree& cart, SEXP frame, std::uint32_t n_classes) {
  const Cells weights(element(frame, "wt"));
  const Cells values(element(frame, "yval"));
  const Cells by_class(element(frame, "yval2"));
  std::vector<ClassTotal> classes;
  for (std::size_t index = 0; index < cart.tree.nodes.size(); ++index) {
    Node& node = cart.tree.nodes[index];
    const std::uint32_t row = cart.row_of_node[index];
    node.weight = weights.at(row);
    if (n_classes == 0) {
      node.mean = values.at(row);
      continue;
    }
    values.index(n_classes, row);
    classes.clear();
    for (std::uint32_t k = 0; k < n_classes; ++k) {
      const ClassTotal total{k, by_class.at(row, 1 + k), by_class.at(row, 1 + n_classes + k)};
      if (total.weight > 0 || total.share > 0) classes.push_back(total);
    }
    cart.tree.set_classes(node, classes);
  }
}

void read_splits(CartTree& cart, SEXP frame, const QuestionReader& questions, Fallback fallback) {
  const Cells n_competitors(element(frame, "ncompete"));
  const Cells n_surrogates(element(frame, "nsurrogate"));
  const Cells missing_left(element(frame, "missing_left"));
  const Cells weights(element(frame, "wt"));
  Tree& tree = cart.tree;
  tree.uses_surrogates = fallback != Fallback::kStop;
  std::vector<std::uint32_t> node_of_row(tree.nodes.size());
  for (std::uint32_t node = 0; node < tree.nodes.size(); ++node) {
    node_of_row[cart.row_of_node[node]] = node;
  }
  std::size_t next = 0;
  for (std::size_t row = 0; row < node_of_row.size(); ++row) {
    Node& node = tree.nodes[node_of_row[row]];
    if (node.is_leaf()) continue;
    node.split.question = questions.read(next);
    next += 1 + std::size_t{n_competitors.count(row)};
    for (std::uint32_t i = 0; i < n_surrogates.count(row); ++i) {
      tree.alternatives.resize(tree.nodes.size());
      tree.alternatives[node_of_row[row]].surrogates.push_back({questions.read(next++)});
    }
    if (missing_left.n_rows() > 0) {
      node.split.missing = missing_left.count(row) == 0 ? Side::kRight : Side::kLeft;
    } else if (fallback == Fallback::kMajority) {
      node.split.missing =
          heavier_side(weights.at(row + 1), weights.at(cart.row_of_node[node.left + 1]));
    }
  }
  check_tree(next == questions.n_rows());
}

}  // namespace

CartTree cart_routes_from(SEXP fit, Span<const std::uint32_t> n_levels) {
  SEXP frame = element(fit, "frame");
  const Cells setting(element(element(fit, "control"), "usesurrogate"));
  constexpr auto kMajority = static_cast<std::uint32_t>(Fallback::kMajority);
  const std::uint32_t fallback = setting.n_rows() == 0 ? kMajority : setting.count(0);
  check_tree(fallback <= kMajority);
  CartTree cart = shape_from(element(frame, "var"));
  read_splits(cart, frame, QuestionReader(fit, n_levels), static_cast<Fallback>(fallback));
  return cart;
}

CartTree cart_tree_from(SEXP fit, Span<const std::uint32_t> n_levels) {
  CartTree cart = cart_routes_from(fit, n_levels);
  read_values(cart, element(fit, "frame"),
              static_cast<std::uint32_t>(Rf_xlength(element(fit, "classes"))));
  return cart;
}

}  // namespace arboleda
