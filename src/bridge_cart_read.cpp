// From rpart's layout to a Tree.

#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>

#include "bridge_cart.h"
#include "bridge_model.h"

namespace arboleda {
namespace {

using namespace rpart_layout;

// Apart from check(), which is then small enough to be inlined.
[[noreturn]] void refuse() { throw DamagedModel(); }

void check(bool is_sound) {
  if (!is_sound) refuse();
}

// A vector or matrix of R's, which is empty if absent and checks each index.
class Cells {
 public:
  Cells(const Rcpp::List& list, const char* name) {
    SEXP values = element(list, name);
    if (Rf_isNull(values)) return;
    values_ = values;
    cells_ = values_.begin();
    n_rows_ = static_cast<std::size_t>(Rf_nrows(values));
    n_columns_ = n_rows_ == 0 ? 0 : static_cast<std::size_t>(values_.size()) / n_rows_;
  }

  std::size_t n_rows() const { return n_rows_; }
  std::size_t n_columns() const { return n_columns_; }

  double at(std::size_t row, std::size_t column = 0) const {
    check(row < n_rows_ && column < n_columns_);
    return cells_[row + column * n_rows_];
  }
  std::uint32_t count(std::size_t row, std::size_t column = 0) const {
    const double value = at(row, column);
    check(value >= 0 && value <= INT32_MAX);
    return static_cast<std::uint32_t>(value);
  }
  // The cell as an index from 0, which R holds from 1 to `size`.
  std::uint32_t index(std::size_t size, std::size_t row, std::size_t column = 0) const {
    const std::uint32_t number = count(row, column);
    check(number >= 1 && number <= size);
    return number - 1;
  }

 private:
  Rcpp::NumericVector values_;
  const double* cells_ = nullptr;
  std::size_t n_rows_ = 0;
  std::size_t n_columns_ = 0;
};

class QuestionReader {
 public:
  QuestionReader(const Rcpp::List& description, Span<const std::uint32_t> n_levels)
      : n_levels_(n_levels),
        splits_(description, "splits"),
        csplit_(description, "csplit"),
        variables_(description, "variables"),
        ordered_(description, "ordered"),
        projections_(element(description, "projections")) {
    check(projections_.size() == 0 || static_cast<std::size_t>(projections_.size()) == n_rows());
  }

  std::size_t n_rows() const { return splits_.n_rows(); }

  Question read(std::size_t row) const {
    Question question{0, splits_.at(row, kNcat) > 0, splits_.at(row, kIndex), nullptr};
    SEXP shape = projections_.size() == 0 ? R_NilValue : projections_[static_cast<R_xlen_t>(row)];
    if (!Rf_isNull(shape)) {
      question.shape = std::make_shared<const Shape>(projection(shape));
      question.variable = question.projection()->terms[0].variable;
      return question;
    }
    question.variable = variables_.index(n_levels_.size(), row);
    const bool is_ordered = ordered_.at(question.variable) != 0;
    if (!is_ordered && n_levels_[question.variable] == 0) return question;
    const std::size_t levels_row = splits_.index(csplit_.n_rows(), row, kIndex);
    return is_ordered ? ordered_question(question.variable, levels_row)
                      : subset_question(question.variable, levels_row);
  }

 private:
  Projection projection(const Rcpp::List& terms) const {
    const Cells variables(terms, "variable");
    const Cells centres(terms, "centre");
    const Cells coefficients(terms, "coefficient");
    Projection projection;
    if (Rcpp::as<bool>(element(terms, "is_ball"))) projection.kind = Projection::Kind::kBall;
    check(variables.n_rows() > 0);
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
  Cells splits_, csplit_, variables_, ordered_;
  Rcpp::List projections_;
};

// Makes the nodes, with nothing in them but their children. `labels` is the frame's `var`.
CartTree shape_from(SEXP labels) {
  check(TYPEOF(labels) == STRSXP && XLENGTH(labels) > 0);
  const Span<const SEXP> label(STRING_PTR_RO(labels), static_cast<std::size_t>(XLENGTH(labels)));
  SEXP leaf_label = PRINTNAME(Rf_install("<leaf>"));  // R keeps one copy of each string.
  CartTree cart;
  cart.tree.nodes.resize(label.size());
  cart.row_of_node.resize(label.size());
  std::vector<std::uint32_t> pending{0};
  std::uint32_t left = 1;
  for (std::uint32_t row = 0; row < label.size(); ++row) {
    check(!pending.empty());
    const std::uint32_t node = pending.back();
    pending.pop_back();
    cart.row_of_node[node] = row;
    if (label[row] == leaf_label) continue;
    check(label[row] != NA_STRING && left + 2 <= label.size());
    cart.tree.nodes[node].left = left;
    pending.push_back(left + 1);
    pending.push_back(left);
    left += 2;
  }
  check(pending.empty());
  return cart;
}

void read_values(CartTree& cart, const Rcpp::List& frame, std::uint32_t n_classes) {
  const Cells weights(frame, "wt");
  const Cells values(frame, "yval");
  const Cells by_class(frame, "yval2");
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

void read_splits(CartTree& cart, const Rcpp::List& frame, const QuestionReader& questions,
                 Fallback fallback) {
  const Cells n_competitors(frame, "ncompete");
  const Cells n_surrogates(frame, "nsurrogate");
  const Cells missing_left(frame, "missing_left");
  const Cells weights(frame, "wt");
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
  check(next == questions.n_rows());
}

}  // namespace

CartTree cart_routes_from(const Rcpp::List& description, Span<const std::uint32_t> n_levels) {
  const Rcpp::List frame = element(description, "frame");
  const std::uint32_t use_surrogates = Cells(description, "usesurrogate").count(0);
  check(use_surrogates <= static_cast<std::uint32_t>(Fallback::kMajority));
  CartTree cart = shape_from(element(frame, "var"));
  read_splits(cart, frame, QuestionReader(description, n_levels),
              static_cast<Fallback>(use_surrogates));
  return cart;
}

CartTree cart_tree_from(const Rcpp::List& description, Span<const std::uint32_t> n_levels) {
  CartTree cart = cart_routes_from(description, n_levels);
  read_values(cart, element(description, "frame"), Cells(description, "n_classes").count(0));
  return cart;
}

}  // namespace arboleda
