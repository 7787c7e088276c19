#ifndef ARBOLEDA_CORE_SCORING_POOL_H
#define ARBOLEDA_CORE_SCORING_POOL_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/outcome/decision.h"
#include "core/outcome/outcome.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

// A pooled number is judged by the outcome, and pooled shares by the class that they decide.
struct Judge {
  const Outcome* outcome = nullptr;
  Decision decision = {};
};

// Both arrays are by row.
struct Judging {
  const double* truth;
  const Judge& judge;
  double* errors;
};

// The running scores of some rows, as an ensemble's trees are added one by one.
class Pool {
 public:
  virtual ~Pool() = default;

  // Starts again with this many rows and no trees.
  virtual void reset(std::size_t n_rows) = 0;

  // Adds a tree's predictions for these rows, whose leaves are leaves[row].
  virtual void add(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
                   const std::uint32_t* leaves) = 0;

  // The same, and sets errors[row] to the row's error so far. Either all of a row's trees are added
  // in this way, or none.
  virtual void add_and_judge(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
                             const std::uint32_t* leaves, const Judging& judging) = 0;

  // Writes the score of `row` for output k to scores[row + k * stride]; NaN if it has no tree.
  virtual void write(double* scores, std::size_t stride) = 0;
};

std::unique_ptr<Pool> make_pool(const TreeFormat& format, Pooling pooling,
                                const std::optional<Softmax>& softmax = {});

// About how much memory the ensemble's pool keeps for each row.
std::size_t pool_row_bytes(const Ensemble& ensemble);

}  // namespace arboleda

#endif
