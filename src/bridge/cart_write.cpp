// From a Tree to rpart's layout.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bridge/cart.h"
#include "bridge/model.h"

namespace arboleda {
namespace {

using namespace rpart_layout;
using Rcpp::Named;

std::vector<std::uint32_t> preorder(const Tree& tree) {
  std::vector<std::uint32_t> order;
  for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
    order.push_back(pending.back());
    pending.pop_back();
    const Node& node = tree.nodes[order.back()];
    if (!node.is_leaf()) pending.insert(pending.end(), {node.left + 1, node.left});
  }
  return order;
}

// The root is 1, and the children of t are 2t and 2t + 1. Only 30 levels of these fit an integer.
std::vector<std::uint32_t> heap_numbers(const Tree& tree) {
  std::vector<std::uint32_t> numbers(tree.nodes.size(), 1);
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    numbers[node.left] = 2 * numbers[index];
    numbers[node.left + 1] = 2 * numbers[index] + 1;
  }
  return numbers;
}

struct SplitRow {
  const Question* question;
  std::uint32_t count;
  double improve;
  double association;
  Side unlisted;  // in an ensemble's tree, where the levels go that a subset does not list
};

std::vector<SplitRow> split_rows(const Tree& tree, Span<const std::uint32_t> order,
                                 const Outcome& outcome) {
  std::vector<SplitRow> rows;
  for (const std::uint32_t index : order) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    if (tree.alternatives.empty()) {
      rows.push_back({&node.split.question, 0, NA_REAL, 0, node.split.missing});
      continue;
    }
    const auto add = [&](const Split& split) {
      const double improve = outcome.improvement(split.gain, node);
      rows.push_back({&split.question, split.count, improve, 0, Side::kUnknown});
    };
    add(node.split);
    for (const Split& competitor : tree.alternatives[index].competitors) add(competitor);
    for (const Surrogate& one : tree.alternatives[index].surrogates) {
      rows.push_back({&one.question, one.count, one.agreement, one.association, Side::kUnknown});
    }
  }
  return rows;
}

Rcpp::List projection_to_r(const Projection& projection) {
  std::vector<int> variables;
  std::vector<double> centres, coefficients, shares;
  for (const Projection::Term& term : projection.terms) {
    variables.push_back(static_cast<int>(term.variable) + 1);
    centres.push_back(term.centre);
    coefficients.push_back(term.coefficient);
    shares.push_back(term.share);
  }
  return Rcpp::List::create(Named("is_ball") = projection.kind == Projection::Kind::kBall,
                            Named("variable") = variables, Named("centre") = centres,
                            Named("coefficient") = coefficients, Named("share") = shares);
}

void write_levels(const SplitRow& split, int n_levels, Rcpp::IntegerMatrix::Row cells) {
  const Question& question = *split.question;
  const auto code = [&](Side side) {
    if (side == Side::kUnknown) return kNoSide;
    return (side == Side::kLeft) != question.reversed ? kGoesLeft : kGoesRight;
  };
  const Subset* subset = question.subset();
  // An ordered level that the node never saw may lie on the cut. rpart puts it with the lower ones.
  const bool is_cart = split.unlisted == Side::kUnknown;
  for (int level = 1; level <= n_levels; ++level) {
    const bool is_lower = level < question.cut || (is_cart && level == question.cut);
    const Side by_order = is_lower ? Side::kLeft : Side::kRight;
    cells[level - 1] = code(subset == nullptr ? by_order : split.unlisted);
  }
  if (subset == nullptr) return;
  const auto mark = [&](const std::vector<std::uint32_t>& levels, Side side) {
    for (const std::uint32_t level : levels) cells[static_cast<int>(level) - 1] = code(side);
  };
  mark(subset->left, Side::kLeft);
  mark(subset->right, Side::kRight);
}

// Makes `csplit`, with the unordered factors' splits first, and points `splits` to its rows.
Rcpp::IntegerMatrix level_sides(const std::vector<SplitRow>& rows, SEXP schema,
                                Rcpp::NumericMatrix& splits) {
  const Rcpp::List levels = element(schema, "levels");
  const Rcpp::LogicalVector ordered = element(schema, "ordered");
  if (ordered.size() != levels.size()) throw DamagedModel();
  const auto n_levels = [&](R_xlen_t variable) { return Rf_length(levels[variable]); };
  std::vector<std::size_t> on_factors;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Question& question = *rows[row].question;
    if (question.projection() == nullptr && n_levels(question.variable) > 0) {
      on_factors.push_back(row);
    }
  }
  const bool any_ordered =
      std::stable_partition(on_factors.begin(), on_factors.end(), [&](std::size_t row) {
        return rows[row].question->subset() != nullptr;
      }) != on_factors.end();
  int width = 0;
  for (R_xlen_t variable = 0; variable < levels.size(); ++variable) {
    if (any_ordered || ordered[variable] == 0) width = std::max(width, n_levels(variable));
  }
  auto csplit = allocate<Rcpp::IntegerMatrix>(on_factors.size(), width);
  csplit.fill(kNoSide);
  for (int i = 0; i < csplit.nrow(); ++i) {
    const std::size_t row = on_factors[static_cast<std::size_t>(i)];
    const int own_levels = n_levels(rows[row].question->variable);
    write_levels(rows[row], own_levels, csplit.row(i));
    splits(row, kNcat) = own_levels;
    splits(row, kIndex) = i + 1;
  }
  return csplit;
}

SEXP label_of(const Question& question, Span<const SEXP> names) {
  if (question.projection() != nullptr) return Rf_mkChar(kProjectionLabel);
  if (question.variable >= names.size()) throw DamagedModel();
  return names[question.variable];
}

Rcpp::NumericMatrix splits_to_r(const std::vector<SplitRow>& rows, Span<const SEXP> names) {
  auto splits = allocate<Rcpp::NumericMatrix>(rows.size(), kColumns);
  Rcpp::CharacterVector labels(rows.size());
  for (int row = 0; row < splits.nrow(); ++row) {
    const SplitRow& split = rows[static_cast<std::size_t>(row)];
    splits(row, kRows) = split.count;
    splits(row, kNcat) = split.question->reversed ? 1 : -1;
    splits(row, kImprove) = split.improve;
    splits(row, kIndex) = split.question->cut;
    splits(row, kAdj) = split.association;
    labels[row] = label_of(*split.question, names);
  }
  splits.attr("dimnames") = Rcpp::List::create(
      labels, Rcpp::CharacterVector::create("count", "ncat", "improve", "index", "adj"));
  return splits;
}

Rcpp::List projections_to_r(const std::vector<SplitRow>& rows) {
  Rcpp::List projections(rows.size());
  for (int row = 0; row < projections.size(); ++row) {
    const Projection* projection = rows[static_cast<std::size_t>(row)].question->projection();
    if (projection != nullptr) projections[row] = projection_to_r(*projection);
  }
  return projections;
}

Rcpp::List frame_to_r(const Tree& tree, Span<const std::uint32_t> order,
                      Span<const double> complexities, const Outcome& outcome,
                      Span<const SEXP> names) {
  const std::vector<std::uint32_t> numbers = heap_numbers(tree);
  const Alternatives none;
  const auto n_nodes = static_cast<R_xlen_t>(order.size());
  Rcpp::CharacterVector label(n_nodes);
  Rcpp::IntegerVector number(n_nodes), count(n_nodes), n_competitors(n_nodes),
      n_surrogates(n_nodes);
  Rcpp::NumericVector weight(n_nodes), risk(n_nodes), value(n_nodes), complexity(n_nodes, NA_REAL);
  const std::vector<std::string> report_names = outcome.report_names();
  auto reports = allocate<Rcpp::NumericMatrix>(order.size(), report_names.size());
  for (R_xlen_t row = 0; row < n_nodes; ++row) {
    const std::uint32_t index = order[static_cast<std::size_t>(row)];
    const Node& node = tree.nodes[index];
    const Alternatives& alternatives = tree.alternatives.empty() ? none : tree.alternatives[index];
    label[row] = node.is_leaf() ? Rf_mkChar(kLeafLabel) : label_of(node.split.question, names);
    number[row] = static_cast<int>(numbers[index]);
    count[row] = static_cast<int>(node.count);
    n_competitors[row] = static_cast<int>(alternatives.competitors.size());
    n_surrogates[row] = static_cast<int>(alternatives.surrogates.size());
    weight[row] = node.weight;
    risk[row] = node.risk;
    const std::vector<double> report = outcome.report(node, tree.nodes[0], tree);
    value[row] = report[0];
    for (std::size_t j = 0; j < report_names.size(); ++j) reports(row, j) = report[j];
    if (!complexities.empty()) complexity[row] = complexities[index];
  }
  Rcpp::List frame = Rcpp::List::create(
      Named("var") = label, Named("n") = count, Named("wt") = weight, Named("dev") = risk,
      Named("yval") = value, Named("complexity") = complexity, Named("ncompete") = n_competitors,
      Named("nsurrogate") = n_surrogates);
  if (!report_names.empty()) {
    if (!report_names.back().empty()) {
      reports.attr("dimnames") = Rcpp::List::create(R_NilValue, report_names);
    }
    frame.push_back(reports, "yval2");
  }
  frame.attr("class") = "data.frame";
  frame.attr("row.names") = number;
  return frame;
}

}  // namespace

Rcpp::List tree_to_r(const Tree& tree, Span<const double> complexities, const Outcome& outcome,
                     SEXP schema) {
  const Span<const SEXP> names = strings_in(element(schema, "names"));
  const std::vector<std::uint32_t> order = preorder(tree);
  const std::vector<SplitRow> rows = split_rows(tree, order, outcome);
  Rcpp::NumericMatrix splits = splits_to_r(rows, names);
  const Rcpp::IntegerMatrix csplit = level_sides(rows, schema, splits);
  Rcpp::IntegerVector index(order.size());
  Rcpp::LogicalVector missing_left(order.size());
  for (std::size_t row = 0; row < order.size(); ++row) {
    span_of(index)[row] = static_cast<int>(order[row]) + 1;
    span_of(missing_left)[row] =
        static_cast<int>(tree.nodes[order[row]].split.missing == Side::kLeft);
  }
  const Rcpp::List frame = frame_to_r(tree, order, complexities, outcome, names);
  return Rcpp::List::create(Named("frame") = frame, Named("splits") = splits,
                            Named("csplit") = csplit, Named("projections") = projections_to_r(rows),
                            Named("index") = index, Named("missing_left") = missing_left);
}

}  // namespace arboleda
