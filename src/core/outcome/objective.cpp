#include "core/outcome/objective.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/numbers.h"
#include "core/base/vector_math.h"

namespace arboleda {
namespace {

// A quantile's loss has no curvature. That of the parabola which touches it from above stands in:
// one over twice the residual, on either side (Hunter and Lange 2000). This keeps it finite.
constexpr float kLeastResidual = 0.05F;

// Adds up what term(row, value) gives for each vector of rows, as if vectors had kMostLanes.
template <class Vectors, class Term>
ARBOLEDA_INLINE inline double add_up_vectors(std::size_t begin, std::size_t end, const Term& term) {
  constexpr std::size_t kLanes = Vectors::kFloats;
  std::array<float, kMostLanes> sums{};
  for (std::size_t row = begin; row < end; row += kLanes) {
    typename Vectors::Floats value, sum;
    term(row, value);
    load(sum, &sums[row % kMostLanes]);
    store(&sums[row % kMostLanes], sum + value);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

// The deviance is 2 (y (y^a - mu^a) / a - (y^b - mu^b) / b), with a = 1 - power and b = 2 - power;
// where either is zero, its quotient is a difference of logarithms. The curvature is the expected
// one, as in glm(): the observed one shortens the steps up, and noise would lower the mean.
template <class Floats>
ARBOLEDA_INLINE inline void derive_tweedie(float power, const Floats& y, const Floats& margin,
                                           Floats& gradient, Floats& curvature, Floats& loss) {
  Floats log_y = y;
  take_log(log_y);
  const auto rise = [&](float exponent, Floats& at_mean, Floats& quotient) ARBOLEDA_INLINE {
    at_mean = Floats{} + 1;
    quotient = log_y - margin;
    if (exponent == 0) return;
    at_mean = exponent * margin;
    quotient = exponent * log_y;
    take_exp(at_mean);
    take_exp(quotient);
    quotient = ((y > 0 ? quotient : 0) - at_mean) / exponent;
  };
  Floats low, high, low_rise, high_rise;
  rise(1 - power, low, low_rise);
  rise(2 - power, high, high_rise);
  gradient = high - y * low;
  curvature = high;
  loss = 2 * (y * low_rise - high_rise);
}

}  // namespace

double Loss::longest_step() const { return kind <= Kind::kQuantile ? kInfinity : 4; }

Objective::Objective(const Loss& loss, std::size_t n_rows)
    : loss_(loss),
      stride_(round_up(n_rows, kMostLanes)),
      response_(stride_, 1),
      weights_(stride_, 0),
      margins_(stride_ * loss.n_outputs, 0),
      gradients_(margins_.size()),
      curvatures_(margins_.size()) {}

void Objective::set_row(std::size_t row, double response, double weight, const double* margins,
                        std::size_t stride) {
  response_[row] = static_cast<float>(response);
  weights_[row] = static_cast<float>(weight);
  for (std::size_t k = 0; k < loss_.n_outputs; ++k) {
    margins_[k * stride_ + row] = static_cast<float>(margins[k * stride]);
  }
}

void Objective::set_times(std::vector<double> times) {
  times_ = std::move(times);
  latest_first_.resize(times_.size());
  std::iota(latest_first_.begin(), latest_first_.end(), 0);
  std::stable_sort(latest_first_.begin(), latest_first_.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return times_[a] > times_[b]; });
  hazards_.assign(stride_, 0);
  log_at_risk_.assign(stride_, 0);
}

// Given Breslow's baseline hazard, Cox's loss has the derivatives of Poisson's.
void Objective::prepare() {
  double at_risk = 0;
  for (auto first = latest_first_.begin(), last = first; first != latest_first_.end();) {
    double events = 0;
    for (; last != latest_first_.end() && times_[*last] == times_[*first]; ++last) {
      at_risk += weights_[*last] * std::exp(std::clamp(margins_[*last], -60.0F, 60.0F));
      events += weights_[*last] * response_[*last];
    }
    const float log_at_risk = events > 0 ? std::log(static_cast<float>(at_risk)) : 0;
    for (; first != last; ++first) {
      log_at_risk_[*first] = log_at_risk;
      hazards_[*first] = first + 1 == last && events > 0 ? static_cast<float>(events / at_risk) : 0;
    }
  }
  double hazard = 0;
  for (auto row = latest_first_.rbegin(); row != latest_first_.rend(); ++row) {
    hazards_[*row] = static_cast<float>(hazard += hazards_[*row]);
  }
}

template <class Floats>
ARBOLEDA_INLINE inline void Objective::derive_one(std::size_t row, Floats& loss) {
  const auto parameter = static_cast<float>(loss_.parameter);
  Floats y, margin, weight;
  load(y, &response_[row]);
  load(margin, &margins_[row]);
  load(weight, &weights_[row]);
  Floats gradient = margin - y, curvature = Floats{} + 1, distance = gradient;
  take_magnitude(distance);
  if (loss_.kind == Loss::Kind::kSquared) {
    loss = gradient * gradient;
  } else if (loss_.kind == Loss::Kind::kHuber) {
    curvature = distance > parameter ? parameter / distance : 1;
    gradient *= curvature;
    loss = curvature * distance * distance * (2 - curvature);
  } else if (loss_.kind == Loss::Kind::kQuantile) {
    const Floats slope = gradient > 0 ? Floats{} + (1 - parameter) : Floats{} + parameter;
    gradient = gradient > 0 ? slope : (gradient < 0 ? -slope : 0);
    curvature = 0.5F / (distance + kLeastResidual);
    loss = slope * distance;
  } else if (loss_.kind == Loss::Kind::kTweedie) {
    derive_tweedie(parameter, y, margin, gradient, curvature, loss);
  } else if (loss_.kind == Loss::Kind::kLogistic) {
    Floats odds = y > 0 ? -margin : margin;  // against the row's own class
    take_exp(odds);
    loss = 1 + odds;
    const Floats right = 1 / loss, wrong = odds * right;
    gradient = y > 0 ? -wrong : wrong;
    curvature = right * wrong;
    take_log(loss);
  } else {
    Floats hazard;
    load(hazard, &hazards_[row]);
    load(loss, &log_at_risk_[row]);
    loss = y * (loss - margin);
    take_exp(margin);
    curvature = hazard * margin;
    gradient = curvature - y;
  }
  store(&gradients_[row], gradient * weight);
  store(&curvatures_[row], curvature * weight);
  loss *= weight;
}

// The outputs' steps are taken at once, and would overshoot by up to K / (K - 1) (Friedman 2001).
template <class Floats>
ARBOLEDA_INLINE inline void Objective::derive_softmax(std::size_t row, Floats& loss) {
  const std::size_t end = margins_.size();
  Floats label, weight, greatest, value, total{}, own{};
  load(label, &response_[row]);
  load(weight, &weights_[row]);
  load(greatest, &margins_[row]);
  for (std::size_t at = row; at < end; at += stride_) {
    load(value, &margins_[at]);
    keep_greatest(greatest, value);
  }
  Floats to_go = label;
  for (std::size_t at = row; at < end; at += stride_, to_go -= 1) {
    load(value, &margins_[at]);
    value -= greatest;
    own = to_go == 0 ? value : own;
    take_exp(value);
    store(&gradients_[at], value);
    total += value;
  }
  const Floats unit = 1 / total;
  const Floats damped = weight * (1 + 1 / static_cast<float>(loss_.n_outputs - 1));
  for (std::size_t at = row; at < end; at += stride_, label -= 1) {
    load(value, &gradients_[at]);
    value *= unit;
    store(&gradients_[at], weight * (label == 0 ? value - 1 : value));
    store(&curvatures_[at], damped * value * (1 - value));
  }
  take_log(total);
  loss = weight * (total - own);
}

double Objective::derive(std::size_t begin, std::size_t end, VectorPath path) {
  double total = 0;
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    const auto term = [&](std::size_t row, auto& loss) ARBOLEDA_INLINE {
      loss_.kind == Loss::Kind::kSoftmax ? derive_softmax(row, loss) : derive_one(row, loss);
    };
    total = add_up_vectors<decltype(vectors)>(begin, end, term);
  });
  return total;
}

double total_magnitude(Span<const float> values, VectorPath path) {
  double total = 0;
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    const auto term = [&](std::size_t row, auto& value) ARBOLEDA_INLINE {
      load(value, &values[row]);
      take_magnitude(value);
    };
    total = add_up_vectors<decltype(vectors)>(0, values.size(), term);
  });
  return total;
}

}  // namespace arboleda
