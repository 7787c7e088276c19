#include "core/explain/quadrature.h"

#include <cmath>
#include <utility>

namespace arboleda {
namespace {

constexpr double kPi = 3.14159265358979323846;

// The first guess has two digits, and each of Newton's steps doubles them.
constexpr int kNewtonSteps = 5;

// The value and the slope of a Legendre polynomial inside (-1, 1).
std::pair<double, double> legendre(std::size_t degree, double x) {
  double value = 1, previous = 0, n = 0;
  for (std::size_t i = 0; i < degree; ++i) {
    n += 1;
    previous = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * previous) / n);
  }
  return {value, n * (previous - x * value) / ((1 - x) * (1 + x))};
}

}  // namespace

std::vector<QuadraturePoint> gauss_legendre(std::size_t n_points) {
  std::vector<QuadraturePoint> points(n_points);
  for (std::size_t i = 0; 2 * i < n_points; ++i) {
    double root =
        std::cos(kPi * (static_cast<double>(i) + 0.75) / (static_cast<double>(n_points) + 0.5));
    double slope = 0;
    for (int step = 0; step < kNewtonSteps; ++step) {
      const std::pair<double, double> here = legendre(n_points, root);
      slope = here.second;
      root -= here.first / slope;
    }
    const double weight = 1 / ((1 - root) * (1 + root) * slope * slope);
    points[i] = {(1 - root) / 2, weight};
    points[n_points - 1 - i] = {(1 + root) / 2, weight};
  }
  return points;
}

}  // namespace arboleda
