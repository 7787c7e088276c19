#ifndef ARBOLEDA_CORE_OUTCOME_CLASSES_H
#define ARBOLEDA_CORE_OUTCOME_CLASSES_H

#include <memory>
#include <vector>

#include "core/outcome/outcome.h"

namespace arboleda {

struct ClassRules : ImpurityRules {
  std::vector<double> prior_factors;  // a class's prior over its share of the data; empty for ones
  bool brier = false;  // whether a node is judged on its probabilities, not its class
  // By class, the mean weight of its rows, if a forest's predictions must be monotone.
  std::vector<double> class_masses;
};

// A class, predicted by the classes' shares of a leaf.
std::shared_ptr<const Outcome> make_classes(ClassRules rules);

}  // namespace arboleda

#endif
