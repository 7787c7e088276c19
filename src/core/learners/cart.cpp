#include "core/learners/cart.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>
#include <tuple>
#include <utility>

#include "core/base/numbers.h"
#include "core/tree/grower.h"
#include "core/tree/pruning.h"

namespace arboleda {
namespace {

// The root's risk, and its error by the measure of held-out cases.
std::pair<double, double> errors_of_root(Cases cases, const Outcome& outcome) {
  const std::unique_ptr<Totaller> totaller = outcome.make_totaller({});
  Estimate root;
  ShareTable shares;
  outcome.estimate(totaller->total(cases, nullptr), true, root, shares);
  std::vector<double> errors(cases.size());
  outcome.find_held_out_errors(root, shares, cases, errors);
  double error = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) error += cases[i].weight * errors[i];
  return {root.risk, error};
}

double weight_of(Cases cases) {
  double weight = 0;
  for (const Case& one : cases) weight += one.weight;
  return weight;
}

double lightest_mass(Cases cases, const Outcome& outcome) {
  double lightest = std::numeric_limits<double>::max();
  for (const double mass : outcome.masses(cases)) {
    if (mass > 0) lightest = std::min(lightest, mass);
  }
  return lightest;
}

// The sequence in absolute risks, with the tree's own alpha for the last subtree.
std::vector<Subtree> pruning_sequence(const Cart& cart, double alpha) {
  const std::vector<Node>& nodes = cart.tree.nodes;
  std::vector<std::uint32_t> splits;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    if (!nodes[node].is_leaf()) splits.push_back(node);
  }
  std::stable_sort(splits.begin(), splits.end(), [&](std::uint32_t a, std::uint32_t b) {
    return cart.complexities[a] > cart.complexities[b];
  });
  std::vector<Subtree> subtrees;
  Subtree next{splits.empty() ? cart.complexities[0] : alpha, 0, nodes[0].risk, 0, 0};
  for (const std::uint32_t node : splits) {
    if (subtrees.empty() || cart.complexities[node] < subtrees.back().cp) {
      subtrees.push_back(next);
      subtrees.back().cp = cart.complexities[node];
    }
    const std::uint32_t left = nodes[node].left;
    const double after = nodes[left].risk + nodes[left + 1].risk + cart.tree.stopped_risk(node);
    next.risk = std::max(next.risk - nodes[node].risk + after, 0.0);
    ++next.n_splits;
  }
  subtrees.push_back(next);
  return subtrees;
}

// A fold's errors, with its complexities on the scale of the whole data.
ErrorPath validate_fold(const CodedTable& coded, GrowthRules rules, Cases cases,
                        Span<const std::uint32_t> folds, std::uint32_t fold, Random& random,
                        const Execution& execution) {
  rules.max_competitors = 0;
  Grower grower(coded, rules);
  std::vector<Case> held_out;
  for (const Case& one : cases) (folds[one.row] == fold ? held_out : grower.cases()).push_back(one);
  rules.held_out = held_out;
  const double share = weight_of(grower.cases()) / weight_of(cases);
  rules.reference_risk = rules.reference_risk.value_or(0) * share;

  const Tree& tree = grower.grow(random, execution);
  std::vector<double> complexities = weakest_links(tree);
  for (double& complexity : complexities) complexity = complexity > 0 ? complexity / share : 0;
  return error_path(tree, complexities, *rules.outcome, coded.table(), held_out);
}

// Each subtree is judged at the geometric middle of the alphas for which it is best. The root alone
// has no upper end, so ten times its lower end stands in.
void add_validation(std::vector<Subtree>& subtrees, const std::vector<ErrorPath>& paths,
                    double alpha, double weight) {
  std::vector<double> alphas{std::max(10 * subtrees[0].cp, alpha)};
  for (std::size_t i = 1; i < subtrees.size(); ++i) {
    alphas.push_back(std::sqrt(subtrees[i - 1].cp) * std::sqrt(std::max(subtrees[i].cp, 0.0)));
  }
  if (subtrees.size() == 1) alphas[0] = kInfinity;
  std::vector<ErrorPath::Error> errors(subtrees.size());
  for (const ErrorPath& path : paths) path.add_to(errors, alphas);
  for (std::size_t i = 0; i < subtrees.size(); ++i) {
    const auto [sum, squares] = errors[i];
    subtrees[i].validated_risk = std::max(sum, 0.0);
    subtrees[i].standard_error = std::sqrt(std::max(squares - sum * sum / weight, 0.0));
  }
}

}  // namespace

std::vector<Case> cases_of(const TrainingSet& data) {
  std::vector<Case> cases(data.n_rows());
  for (std::uint32_t row = 0; row < cases.size(); ++row) {
    cases[row] = {row, 1, data.weight(row), data.response[row]};
  }
  return cases;
}

Cart fit_cart(const TrainingSet& data, const GrowthRules& given_rules,
              Span<const std::uint32_t> folds, const Random& streams, const Execution& execution) {
  const CodedTable coded(data.table, execution);
  const std::vector<Case> cases = cases_of(data);
  double root_risk = 0, root_error = 0;
  std::tie(root_risk, root_error) = errors_of_root(cases, *given_rules.outcome);
  const double cp = given_rules.cp.value_or(0);
  GrowthRules rules = given_rules;
  rules.with_risks = true;
  rules.split.least_side.mass = rules.split.least_side.count * lightest_mass(cases, *rules.outcome);
  rules.reference_risk = root_risk;

  // A root is judged by the folds' roots, so once the tree is known to be one they grow no further.
  std::atomic<bool> is_root{false};
  GrowthRules root_rules = rules;
  root_rules.max_depth = 0;

  Cart cart;
  std::vector<ErrorPath> paths(folds.empty() ? 0
                                             : *std::max_element(folds.begin(), folds.end()) + 1);
  const auto fit = [&](std::size_t index, const Execution& task) {
    Random random = streams.stream(index);
    if (index > 0) {
      const auto fold = static_cast<std::uint32_t>(index - 1);
      paths[fold] =
          validate_fold(coded, is_root ? root_rules : rules, cases, folds, fold, random, task);
    } else {
      Grower grower(coded, rules);
      grower.cases() = cases;
      const Tree& grown = grower.grow(random, task);
      cart.complexities = weakest_links(grown);
      cart.tree = prune(grown, cart.complexities, cp * root_risk);
      is_root = cart.tree.nodes.size() == 1;
    }
    task.advance();
  };
  paths.empty() ? fit(0, execution) : execution.parallel_for(1 + paths.size(), fit);

  cart.subtrees = pruning_sequence(cart, cp * root_risk);
  add_validation(cart.subtrees, paths, cp * root_risk, weight_of(cases));
  // A root without risk has nothing to explain: its relative risk is taken as 1.
  const auto relative = [&](double risk, double otherwise) {
    return root_risk > 0 ? risk / root_risk : otherwise;
  };
  const double scale = root_error > 0 ? root_risk / root_error : 1;
  for (double& complexity : cart.complexities) complexity = relative(complexity, 0);
  for (Subtree& subtree : cart.subtrees) {
    subtree = {relative(subtree.cp, 0), subtree.n_splits, relative(subtree.risk, 1),
               relative(scale * subtree.validated_risk, 1),
               relative(scale * subtree.standard_error, 0)};
  }
  if (cart.subtrees.size() > 1) cart.subtrees.back().cp = cp;
  return cart;
}

}  // namespace arboleda
