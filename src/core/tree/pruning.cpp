#include "core/tree/pruning.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <queue>
#include <tuple>
#include <utility>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// A fall in risk under this share of a node's own is rounding.
constexpr double kNegligibleFall = 1e-12;

// Splits that are pruned together, and the fall in risk that they bring.
struct Branch {
  double fall;
  double n_splits;

  double complexity() const { return fall / n_splits; }
  bool operator<(const Branch& other) const { return complexity() < other.complexity(); }
};

using Branches = std::priority_queue<Branch>;

Branches merge(Branches larger, Branches smaller) {
  if (larger.size() < smaller.size()) std::swap(larger, smaller);
  for (; !smaller.empty(); smaller.pop()) larger.push(smaller.top());
  return larger;
}

void equalise_ties(std::vector<double>& complexities) {
  std::vector<double*> rising;
  for (double& complexity : complexities) {
    if (complexity > 0) rising.push_back(&complexity);
  }
  std::sort(rising.begin(), rising.end(), [](double* a, double* b) { return *a < *b; });
  for (std::size_t i = 1; i < rising.size(); ++i) {
    if (!exceeds(*rising[i], *rising[i - 1])) *rising[i] = *rising[i - 1];
  }
}

}  // namespace

// From the leaves up, each subtree is a heap of the branches in which it is pruned. A node's own
// split takes in every branch below it that would outlast it, since they must then go together.
std::vector<double> weakest_links(const Tree& tree) {
  const auto n_nodes = static_cast<std::uint32_t>(tree.nodes.size());
  std::vector<double> complexities(n_nodes);
  std::vector<Branches> branches(n_nodes);
  for (std::uint32_t index = n_nodes; index-- > 0;) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    Branches below = merge(std::move(branches[node.left]), std::move(branches[node.left + 1]));
    Branch own{node.risk - tree.stopped_risk(index) - tree.nodes[node.left].risk -
                   tree.nodes[node.left + 1].risk,
               1};
    for (; !below.empty() && own < below.top(); below.pop()) {
      own = {own.fall + below.top().fall, own.n_splits + below.top().n_splits};
    }
    if (own.fall > node.risk * kNegligibleFall) complexities[index] = own.complexity();
    below.push(own);
    branches[index] = std::move(below);
  }
  for (std::uint32_t index = 0; index < n_nodes; ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    for (const std::uint32_t child : {node.left, node.left + 1}) {
      complexities[child] = std::min(complexities[child], complexities[index]);
    }
  }
  equalise_ties(complexities);
  return complexities;
}

Tree prune(const Tree& tree, std::vector<double>& complexities, double alpha) {
  Tree pruned;
  pruned.uses_surrogates = tree.uses_surrogates;
  std::vector<double> kept_complexities;
  std::vector<std::uint32_t> kept{0};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const std::uint32_t index = kept[i];
    const Node& original = tree.nodes[index];
    const bool is_split = !original.is_leaf() && exceeds(complexities[index], alpha);
    Node& node = pruned.nodes.emplace_back(original);
    pruned.set_classes(node, tree.classes_of(original));
    node.left = is_split ? static_cast<std::uint32_t>(kept.size()) : 0;
    if (is_split) kept.insert(kept.end(), {original.left, original.left + 1});
    if (!tree.alternatives.empty()) {
      pruned.alternatives.push_back(is_split ? tree.alternatives[index] : Alternatives{});
    }
    kept_complexities.push_back(complexities[index]);
  }
  complexities = std::move(kept_complexities);
  return pruned;
}

void ErrorPath::add_to(Span<Error> totals, Span<const double> alphas) const {
  Error error = root;
  auto step = steps.begin();
  for (std::size_t i = 0; i < alphas.size(); ++i) {
    for (; step != steps.end() && exceeds(step->complexity, alphas[i]); ++step) {
      error = {error.sum + step->change.sum, error.squares + step->change.squares};
    }
    totals[i] = {totals[i].sum + error.sum, totals[i].squares + error.squares};
  }
}

// Splits that change no error have no step, so the next complexity down may not be among the steps.
double ErrorPath::best_alpha(Span<const double> complexities) const {
  double error = root.sum;
  double least = error;
  double weakest = kInfinity;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    error += steps[i].change.sum;
    const bool is_subtree = i + 1 == steps.size() || steps[i + 1].complexity < steps[i].complexity;
    if (is_subtree && least - error > root.sum * kNegligibleFall) {
      std::tie(least, weakest) = std::pair(error, steps[i].complexity);
    }
  }
  double alpha = 0;
  for (const double own : complexities) alpha = own < weakest ? std::max(alpha, own) : alpha;
  return alpha;
}

ErrorPath error_path(const Tree& tree, Span<const double> complexities, const Outcome& outcome,
                     const Table& table, Cases cases) {
  // At the left child, at the right child, and at the node itself.
  std::array<std::vector<double>, 3> errors;
  errors.fill(std::vector<double>(cases.size()));
  ErrorPath path;
  outcome.find_held_out_errors(tree.nodes[0], tree, cases, errors[2]);
  for (std::size_t i = 0; i < cases.size(); ++i) path.root.add(cases[i].weight, 0, errors[2][i]);

  std::vector<Case> parted(cases.begin(), cases.end()), right;
  std::vector<Span<Case>> reached(tree.nodes.size());
  reached[0] = parted;
  for (std::uint32_t node = 0; node < tree.nodes.size(); ++node) {
    const Span<Case> own = reached[node];
    if (own.empty() || complexities[node] <= 0 || tree.nodes[node].is_leaf()) continue;
    const std::uint32_t left = tree.nodes[node].left;
    outcome.find_held_out_errors(tree.nodes[left], tree, own, errors[0]);
    outcome.find_held_out_errors(tree.nodes[left + 1], tree, own, errors[1]);
    outcome.find_held_out_errors(tree.nodes[node], tree, own, errors[2]);
    ErrorPath::Error change;
    std::size_t n_left = 0, n_right = 0;
    scratch(right, own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Case one = own[i];
      const std::uint32_t next = tree.next(node, table, one.row);
      if (next == node) continue;
      change.add(one.weight, errors[2][i], errors[next - left][i]);
      own[n_left] = right[n_right] = one;
      n_left += 1 - (next - left);
      n_right += next - left;
    }
    std::copy_n(right.begin(), n_right, own.begin() + n_left);
    reached[left] = own.subspan(0, n_left);
    reached[left + 1] = own.subspan(n_left, n_right);
    if (change.sum != 0 || change.squares != 0) path.steps.push_back({complexities[node], change});
  }
  std::stable_sort(path.steps.begin(), path.steps.end(),
                   [](const auto& a, const auto& b) { return a.complexity > b.complexity; });
  return path;
}

}  // namespace arboleda
