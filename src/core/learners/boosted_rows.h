#ifndef ARBOLEDA_CORE_LEARNERS_BOOSTED_ROWS_H
#define ARBOLEDA_CORE_LEARNERS_BOOSTED_ROWS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/team.h"
#include "core/outcome/objective.h"
#include "core/tree/gradient_nodes.h"

namespace arboleda {

// Rows to boost on, or to judge boosting by.
struct BoostingSet {
  const Table& table;
  Span<const double> response;
  Span<const double> weights;  // empty for ones
  Span<const double> times;    // for Cox's loss
  Span<const double> margins;  // before the first tree: by output, or by row and output

  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

// Some of those rows, with their margins as the trees are added. Work on them goes by blocks, whose
// sums are added in order, and each member of a team takes a stripe of the blocks.
class BoostedRows {
 public:
  BoostedRows(const BoostingSet& set, Span<const std::uint32_t> rows, Span<const Bins> bins,
              const Loss& loss, const Execution& execution);

  double weight() const { return weight_; }

  // Finds the derivatives at the present margins, and returns the weighted sum of the losses.
  double derive(Team& team);

  // Draws the rows for a round's trees, each with the one chance or with that of its class.
  void draw(Span<const double> chances, Random& random, Team& team, GradientNodes::Sample& sample);

  // Gives the sample one output's derivatives, in units at which no sum can overflow.
  void round_derivatives(std::size_t output, double penalty, Team& team,
                         GradientNodes::Sample& sample);

  // Adds a tree to one output's margins, given its leaves' `steps` by number. Given room for them,
  // it finds the leaves' `weights` too.
  void add_tree(std::size_t output, Span<const BinFork> forks, Span<const float> steps,
                Span<double> weights, Team& team);

 private:
  template <class Visit>
  void for_each_block(Team& team, const Visit& visit) const;

  BinnedTable table_;
  Objective objective_;
  VectorPath path_;
  std::size_t n_blocks_;
  double weight_ = 0;
  std::vector<double> sums_;
  Buffer<std::uint32_t> drawn_;
};

}  // namespace arboleda

#endif
