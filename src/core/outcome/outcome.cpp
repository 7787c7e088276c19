#include "core/outcome/outcome.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace arboleda {
namespace {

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

}  // namespace

std::uint32_t Decision::of(Span<const double> probabilities) const {
  if (pair)
    return probabilities[pair->positive] >= pair->threshold ? pair->positive : pair->negative;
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

void Outcome::set_shares(Span<ClassTotal> classes) const {
  double total = 0;
  for (const ClassTotal& one : classes) total += one.weight * prior_factor(one.label);
  for (ClassTotal& one : classes) one.share = one.weight * prior_factor(one.label) / total;
}

std::uint32_t Outcome::best_class(Span<const ClassTotal> classes) const {
  if (classes.empty()) return 0;
  if (loss.empty()) {
    const auto n_present = static_cast<std::uint32_t>(classes.size());
    return classes[most_deserving(n_present, [&](std::size_t i) { return classes[i].share; })]
        .label;
  }
  return most_deserving(n_classes, [&](std::size_t predicted) {
    double expected = 0;
    for (const ClassTotal& one : classes) {
      expected += one.share * loss[one.label + n_classes * predicted];
    }
    return -expected;
  });
}

NodeError::NodeError(const Outcome& outcome, const Tree& tree, const Node& node)
    : outcome_(&outcome), classes_(tree.classes_of(node)), mean_(node.mean) {
  if (!outcome.brier) best_class_ = outcome.best_class(classes_);
  for (const ClassTotal& one : classes_) squared_shares_ += one.share * one.share;
}

double NodeError::operator()(double response) const {
  const Outcome& outcome = *outcome_;
  if (outcome.n_classes == 0) return (response - mean_) * (response - mean_);
  const auto label = static_cast<std::uint32_t>(response);
  const double factor = outcome.prior_factor(label);
  if (outcome.brier) return factor * (1 - 2 * share_of(classes_, label) + squared_shares_);
  if (outcome.loss.empty()) return label == best_class_ ? 0 : factor;
  return factor * outcome.loss[label + std::size_t{outcome.n_classes} * best_class_];
}

double NodeError::on_own_classes() const {
  double total = 0;
  for (const ClassTotal& one : classes_) total += one.weight * (*this)(one.label);
  return total;
}

}  // namespace arboleda
