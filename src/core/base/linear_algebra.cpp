#include "core/base/linear_algebra.h"

// This runs on worker threads, where Armadillo must neither print nor start threads of its own.
#define ARMA_WARN_LEVEL 0
#define ARMA_DONT_PRINT_EXCEPTIONS
#define ARMA_DONT_USE_OPENMP
#define ARMA_DONT_USE_WRAPPER
#include <armadillo>

namespace arboleda {
namespace {

constexpr int kMaxIterations = 20;
constexpr double kConverged = 1 - 1e-6;

}  // namespace

// Power iteration from the most outlying point, linear in the size of the input where a full
// decomposition would be cubic in the classes. It is slow to converge only when the leading
// components are nearly equal, and then either orders the points about as well.
std::vector<double> first_component_scores(const std::vector<double>& points,
                                           const std::vector<double>& weights) {
  const arma::vec weight(weights);
  arma::mat centred(points.data(), points.size() / weights.size(), weights.size());
  centred.each_col() -= centred * weight / arma::accu(weight);
  const arma::vec spread = arma::sum(arma::square(centred), 0).t() % weight;
  arma::vec direction = arma::normalise(centred.col(spread.index_max()));
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const arma::vec previous = direction;
    direction = arma::normalise(centred * (weight % (centred.t() * previous)));
    if (arma::dot(direction, previous) > kConverged) break;
  }
  return arma::conv_to<std::vector<double>>::from(centred.t() * direction);
}

std::vector<double> ridge_coefficients(const std::vector<double>& points,
                                       const std::vector<double>& weights,
                                       const std::vector<double>& targets, double penalty) {
  const arma::mat x(points.data(), points.size() / weights.size(), weights.size());
  const arma::mat y(targets.data(), targets.size() / weights.size(), weights.size());
  const arma::mat weighted = x.each_row() % arma::rowvec(weights);
  arma::mat gram = weighted * x.t();
  gram.diag() += penalty;
  arma::mat coefficients;
  const auto options = arma::solve_opts::fast + arma::solve_opts::no_approx;
  if (!arma::solve(coefficients, gram, weighted * y.t(), options)) return {};
  return {coefficients.begin(), coefficients.end()};
}

}  // namespace arboleda
