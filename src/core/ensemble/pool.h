#ifndef ARBOLEDA_CORE_ENSEMBLE_POOL_H
#define ARBOLEDA_CORE_ENSEMBLE_POOL_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/ensemble/ensemble.h"
#include "core/tree/outcome.h"

namespace arboleda {

// The running scores of some rows, as an ensemble's trees are added one by one.
class Pool {
 public:
  virtual ~Pool() = default;

  // Starts again with this many rows and no trees.
  virtual void reset(std::size_t n_rows) = 0;

  // Adds a tree's predictions for these rows, whose leaves are leaves[row].
  virtual void add(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
                   const std::uint32_t* leaves) = 0;

  // Sets errors[row], for rows that have a tree, to the squared error, or to whether the class
  // that `decision` gives is wrong.
  virtual void judge(Span<const std::uint32_t> rows, const double* truth, const Decision& decision,
                     double* errors) = 0;

  // Writes the score of `row` for output k to scores[row + k * stride]; NaN if it has no tree.
  virtual void write(double* scores, std::size_t stride) = 0;
};

std::unique_ptr<Pool> make_pool(std::uint32_t n_classes, Pooling pooling,
                                const std::optional<Softmax>& softmax = {});

}  // namespace arboleda

#endif
