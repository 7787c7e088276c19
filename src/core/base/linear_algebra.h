#ifndef ARBOLEDA_CORE_BASE_LINEAR_ALGEBRA_H
#define ARBOLEDA_CORE_BASE_LINEAR_ALGEBRA_H

// The linear algebra that splits need, behind plain vectors so that one file includes Armadillo.

#include <vector>

namespace arboleda {

// The scores of weighted points on their first principal component. `points` holds one point after
// another, as many as there are weights.
std::vector<double> first_component_scores(const std::vector<double>& points,
                                           const std::vector<double>& weights);

// The coefficients of the ridge regressions, without intercept, of several targets on weighted
// points. `targets` holds each point's targets in turn, and the result each target's coefficients.
// It is empty if the system cannot be solved.
std::vector<double> ridge_coefficients(const std::vector<double>& points,
                                       const std::vector<double>& weights,
                                       const std::vector<double>& targets, double penalty);

}  // namespace arboleda

#endif
