#ifndef ARBOLEDA_CORE_TREE_PRUNING_H
#define ARBOLEDA_CORE_TREE_PRUNING_H

// Minimal cost-complexity pruning (Breiman et al. 1984, chapter 3). For each alpha there is one
// smallest subtree that minimises risk + alpha * splits, and these subtrees are nested.

#include <vector>

#include "core/outcome/outcome.h"
#include "core/tree/tree.h"

namespace arboleda {

// For each node, its complexity: the least alpha at which it is no longer split; zero for a leaf.
// Complexities that differ only by rounding are made equal. O(n log^2 n) in the nodes at worst.
std::vector<double> weakest_links(const Tree& tree);

// The subtree for `alpha`. The complexities are cut down to match it.
Tree prune(const Tree& tree, std::vector<double>& complexities, double alpha);

// The error of every subtree in the sequence on some cases, as the root's error and the change that
// each split makes to it.
struct ErrorPath {
  struct Error {
    double sum = 0;      // of weight * error
    double squares = 0;  // of weight * error^2

    // For a case whose error changes.
    void add(double weight, double before, double after) {
      sum += weight * (after - before);
      squares += weight * (after * after - before * before);
    }
  };
  struct Step {
    double complexity;
    Error change;
  };

  Error root;
  std::vector<Step> steps;  // by falling complexity

  // Adds to each total the error of the subtree for the matching alpha. The alphas must fall.
  void add_to(Span<Error> totals, Span<const double> alphas) const;

  // The alpha of the smallest subtree with the least error, among the tree's own complexities.
  double best_alpha(Span<const double> complexities) const;
};

ErrorPath error_path(const Tree& tree, Span<const double> complexities, const Outcome& outcome,
                     const Table& table, Cases cases);

}  // namespace arboleda

#endif
