#include "core/split/projections.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

#include "core/split/linear_algebra.h"

namespace arboleda {
namespace {

// Only this many of a node's classes, the heaviest, get a projection of their own.
constexpr std::size_t kMaxTargets = 4;

// The ridge penalty in cases of average weight: it steadies small nodes and fades in large ones.
constexpr double kPenaltyCases = 1;

// A node's cases as points. A value that is missing or infinite stands at the centre.
struct Cloud {
  std::vector<Projection::Term> axes;  // these standardise a row
  std::vector<double> weights;
  std::vector<double> points;
};

Cloud standardise(const Table& table, const Sample& sample, Span<const std::uint32_t> variables,
                  const SplitRules& rules) {
  Cloud cloud;
  for (const Case& one : sample.cases) {
    cloud.weights.push_back(one.weight *
                            (rules.n_classes > 0 ? rules.mass_factor(one.label()) : 1));
  }
  for (const std::uint32_t variable : variables) {
    if (table.is_factor(variable) || rules.direction(variable) != 0) continue;
    double weight = 0, mean = 0, squares = 0;
    for (std::size_t i = 0; i < sample.cases.size(); ++i) {
      const double value = table.at(sample.cases[i].row, variable);
      if (!std::isfinite(value)) continue;
      const double deviation = value - mean;
      weight += cloud.weights[i];
      mean += deviation * (cloud.weights[i] / weight);
      squares += cloud.weights[i] * deviation * (value - mean);
    }
    const double scale = std::sqrt(weight / squares);
    if (std::isnormal(scale)) cloud.axes.push_back({variable, mean, scale});
  }
  cloud.points.reserve(sample.cases.size() * cloud.axes.size());
  for (const Case& one : sample.cases) {
    for (const Projection::Term& axis : cloud.axes) {
      const double value = axis.coefficient * (table.at(one.row, axis.variable) - axis.centre);
      cloud.points.push_back(std::isfinite(value) ? value : 0);
    }
  }
  return cloud;
}

// For each case in turn, how much it belongs to each group that a projection might set apart.
std::vector<double> memberships(const Sample& sample) {
  std::vector<ClassTotal> classes(sample.classes.begin(), sample.classes.end());
  std::stable_sort(classes.begin(), classes.end(),
                   [](const ClassTotal& a, const ClassTotal& b) { return a.weight > b.weight; });
  classes.resize(std::min(classes.size(), kMaxTargets));
  std::vector<double> result;
  for (const Case& one : sample.cases) {
    for (const ClassTotal& total : classes) result.push_back(one.label() == total.label ? 1 : 0);
    if (!classes.empty()) continue;
    const double residual = (one.response - sample.totals.mean()) / sample.totals.largest_residual;
    result.insert(result.end(), {std::max(residual, 0.0), std::max(-residual, 0.0)});
  }
  return result;
}

void add_hyperplanes(const Cloud& cloud, std::vector<double> targets,
                     std::vector<Projection>& projections) {
  const std::size_t n_points = cloud.weights.size();
  if (targets.size() == 2 * n_points) {  // two groups need one direction
    for (std::size_t i = 0; i < n_points; ++i) targets[i] = targets[2 * i] - targets[2 * i + 1];
    targets.resize(n_points);
  }
  const double weight = std::accumulate(cloud.weights.begin(), cloud.weights.end(), 0.0);
  const std::vector<double> coefficients = ridge_coefficients(
      cloud.points, cloud.weights, targets, kPenaltyCases * weight / static_cast<double>(n_points));
  for (std::size_t first = 0; first < coefficients.size(); first += cloud.axes.size()) {
    Projection plane{Projection::Kind::kHyperplane, cloud.axes};
    for (std::size_t j = 0; j < cloud.axes.size(); ++j) {
      plane.terms[j].coefficient *= coefficients[first + j];
    }
    projections.push_back(std::move(plane));
  }
}

void add_balls(const Cloud& cloud, const std::vector<double>& targets,
               std::vector<Projection>& projections) {
  const std::size_t n_axes = cloud.axes.size();
  const std::size_t n_groups = targets.size() / cloud.weights.size();
  for (std::size_t group = 0; group < n_groups; ++group) {
    double total = 0;
    std::vector<double> sums(n_axes);
    for (std::size_t i = 0; i < cloud.weights.size(); ++i) {
      const double weight = cloud.weights[i] * targets[i * n_groups + group];
      total += weight;
      for (std::size_t j = 0; j < n_axes; ++j) sums[j] += weight * cloud.points[i * n_axes + j];
    }
    if (total == 0) continue;
    Projection ball{Projection::Kind::kBall, cloud.axes};
    for (std::size_t j = 0; j < n_axes; ++j) {
      ball.terms[j].centre += sums[j] / total / cloud.axes[j].coefficient;
    }
    projections.push_back(std::move(ball));
  }
}

}  // namespace

std::vector<Projection> propose_projections(const Table& table, const Sample& sample,
                                            Span<const std::uint32_t> variables,
                                            const SplitRules& rules) {
  std::vector<Projection> projections;
  const Cloud cloud = standardise(table, sample, variables, rules);
  if (cloud.axes.empty()) return projections;
  const std::vector<double> targets = memberships(sample);
  if (rules.hyperplanes) add_hyperplanes(cloud, targets, projections);
  if (rules.balls) add_balls(cloud, targets, projections);
  return projections;
}

}  // namespace arboleda
