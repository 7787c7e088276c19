#ifndef ARBOLEDA_CORE_LEARNERS_VALIDATOR_H
#define ARBOLEDA_CORE_LEARNERS_VALIDATOR_H

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/data/training_set.h"
#include "core/learners/recalibration.h"
#include "core/scoring/pool.h"
#include "core/scoring/router.h"

namespace arboleda {

// The error on some rows of an ensemble that grows tree by tree.
class Validator {
 public:
  Validator(const TrainingSet& rows, const TreeFormat& format, Pooling pooling, Judge judge,
            const std::optional<Softmax>& softmax = {});

  // The weighted mean error once this tree has joined those before it.
  double add(const PackedTree& tree, double weight);

  // Their mean loss by a proper rule, which sees a rare class as an error rate does not: the
  // deviance of the recalibrated votes, or without a softmax the error itself.
  double loss();

 private:
  double mean_of(const std::vector<double>& by_row) const;

  const TrainingSet& rows_;
  Judge judge_;
  Router router_;
  std::unique_ptr<Pool> pool_;
  std::vector<std::uint32_t> all_rows_;
  std::vector<double> errors_;
  std::vector<double> shares_;
  std::optional<Recalibration> recalibration_;
};

}  // namespace arboleda

#endif
