#include "core/learners/recalibration.h"

#include <algorithm>
#include <cmath>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr int kMostSteps = 50;
constexpr double kLongestStep = 4;

// In units of the mean weight of a row. They keep the slope finite where the votes part the
// classes, and the intercept of a class that has no rows.
constexpr double kRidge = 0.001;
constexpr double kPriorRows = 0.01;

}  // namespace

double Recalibration::mean_deviance(Span<const double> shares, const TrainingSet& rows) {
  double least = kInfinity;
  for (int taken = 0; taken < kMostSteps; ++taken) {
    const double deviance = step(shares, rows);
    if (std::abs(deviance - least) < 1e-6 * deviance) break;
    least = std::min(least, deviance);
  }
  return least;
}

// The intercepts move by iterative scaling, and the slope's step allows for that.
double Recalibration::step(Span<const double> shares, const TrainingSet& rows) {
  const std::size_t n_rows = rows.n_rows(), n_classes = intercepts_.size();
  std::vector<double> odds(n_classes), seen(n_classes), expected(n_classes), tilt(n_classes);
  double weight = 0, loss = 0, gradient = 0, curvature = 0;
  for (std::size_t row = 0; row < n_rows; ++row) {
    const auto share = [&](std::size_t k) { return shares[row + k * n_rows]; };
    double total = 0, mean = 0;
    for (std::size_t k = 0; k < n_classes; ++k) {
      total += odds[k] = std::exp(slope_ * share(k) + intercepts_[k]);
      mean += odds[k] * share(k);
    }
    mean /= total;
    const double own = rows.weight(row);
    for (std::size_t k = 0; k < n_classes; ++k) {
      const double mass = own * odds[k] / total;
      expected[k] += mass;
      tilt[k] += mass * (share(k) - mean);
      curvature += mass * (share(k) - mean) * (share(k) - mean);
    }
    seen[rows.label(row)] += own;
    weight += own;
    loss -= own * std::log(odds[rows.label(row)] / total);
    gradient += own * (share(rows.label(row)) - mean);
  }

  const double unit = weight / static_cast<double>(n_rows);
  loss += kRidge * unit * slope_ * slope_ / 2;
  gradient -= kRidge * unit * slope_;
  for (std::size_t k = 0; k < n_classes; ++k) {
    expected[k] += kPriorRows * unit;
    const double rise = std::log((seen[k] + kPriorRows * unit) / expected[k]);
    intercepts_[k] += rise;
    gradient -= tilt[k] * rise;
    curvature -= tilt[k] * tilt[k] / expected[k];
  }
  const double move = std::clamp(gradient / (std::max(curvature, 0.0) + kRidge * unit),
                                 std::max(-slope_, -kLongestStep), kLongestStep);
  slope_ += move;
  for (std::size_t k = 0; k < n_classes; ++k) intercepts_[k] -= move * tilt[k] / expected[k];
  return 2 * loss / weight;
}

}  // namespace arboleda
