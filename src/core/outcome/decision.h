#ifndef ARBOLEDA_CORE_OUTCOME_DECISION_H
#define ARBOLEDA_CORE_OUTCOME_DECISION_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/span.h"

namespace arboleda {

// Far finer than any real difference in probability, and far coarser than rounding.
constexpr double kDecisionTolerance = 1e-12;

// The class of greatest merit, where merits all have one sign.
template <class MeritOf>
std::uint32_t most_deserving(std::uint32_t n_classes, const MeritOf& merit_of) {
  const auto to_beat = [](double merit) { return merit + std::abs(merit) * kDecisionTolerance; };
  std::uint32_t best = 0;
  double bar = to_beat(merit_of(0));
  for (std::uint32_t k = 1; k < n_classes; ++k) {
    const double merit = merit_of(k);
    if (merit > bar) {
      best = k;
      bar = to_beat(merit);
    }
  }
  return best;
}

// How class probabilities become a class.
struct Decision {
  // Of two classes, the positive is chosen if its probability reaches the threshold.
  struct Pair {
    std::uint32_t negative;
    std::uint32_t positive;
    double threshold;
  };

  // Of more: with cut-offs, the class whose probability is the greatest multiple of its own; else,
  // with a loss[truth + n_classes * predicted], the one of least expected loss; else the likeliest.
  // Ties go to the first.
  std::vector<double> cutoffs;
  std::vector<double> loss;
  std::optional<Pair> pair;

  std::uint32_t of(Span<const double> probabilities) const;
  bool takes_likeliest() const {
    return pair ? pair->threshold == 0.5 : cutoffs.empty() && loss.empty();
  }
};

inline std::uint32_t Decision::of(Span<const double> probabilities) const {
  if (pair) {
    return probabilities[pair->positive] >= pair->threshold ? pair->positive : pair->negative;
  }
  const auto n = static_cast<std::uint32_t>(probabilities.size());
  if (!cutoffs.empty()) {
    return most_deserving(n, [&](std::size_t k) { return probabilities[k] / cutoffs[k]; });
  }
  if (loss.empty()) {
    return most_deserving(n, [&](std::size_t k) { return probabilities[k]; });
  }
  return most_deserving(n, [&](std::size_t predicted) {
    double expected = 0;
    for (std::size_t k = 0; k < n; ++k) expected += probabilities[k] * loss[k + n * predicted];
    return -expected;
  });
}

}  // namespace arboleda

#endif
