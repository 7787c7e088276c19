#ifndef ARBOLEDA_CORE_LEARNERS_RECALIBRATION_H
#define ARBOLEDA_CORE_LEARNERS_RECALIBRATION_H

#include <cstddef>
#include <vector>

#include "core/data/training_set.h"

namespace arboleda {

// The deviance that votes would have as probabilities, by the softmax that suits them best: one
// slope, and an intercept for each class. Boosting's own probabilities grow too sure from round to
// round, most of all of a rare class, and would stop it while its ranking still improves.
class Recalibration {
 public:
  explicit Recalibration(std::size_t n_classes) : intercepts_(n_classes) {}

  // `shares` is a matrix of rows by classes. The search starts where the last one ended.
  double mean_deviance(Span<const double> shares, const TrainingSet& rows);

 private:
  // Takes one step of Newton's method, and returns the mean deviance before it.
  double step(Span<const double> shares, const TrainingSet& rows);

  double slope_ = 0;
  std::vector<double> intercepts_;
};

}  // namespace arboleda

#endif
