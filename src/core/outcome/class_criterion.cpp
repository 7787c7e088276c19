#include "core/outcome/class_criterion.h"

#include <array>
#include <cmath>
#include <numeric>

#include "core/base/linear_algebra.h"
#include "core/base/numbers.h"

namespace arboleda {
namespace {

double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

// Without a loss matrix, the cost-weighted Gini index is the plain one.
Impurity formula_of(const ImpurityRules& rules) {
  const bool is_plain = rules.impurity == Impurity::kCostGini && rules.loss.empty();
  return is_plain ? Impurity::kGini : rules.impurity;
}

}  // namespace

ClassCriterion::ClassCriterion(const ImpurityRules& rules, const LeastSide& least)
    : rules_(rules),
      classes_(rules.n_classes),
      shares_((rules.n_classes + 3) / 4),
      left_(shares_.size()),
      least_count_(least.count) {}

// The impurity of some cases times their mass, given the mass of the class in each slot.
template <class MassOf>
double ClassCriterion::impurity_of(const MassOf& mass_of) const {
  double mass = 0;
  double sum = 0;
  for (std::size_t k = 0; k < n_present(); ++k) mass += mass_of(k);
  if (mass <= 0) return 0;
  switch (formula_of(rules_)) {
    case Impurity::kEntropy:
      for (std::size_t k = 0; k < n_present(); ++k) sum += x_log_x(mass_of(k));
      return x_log_x(mass) - sum;
    case Impurity::kMisclassification:
      for (std::size_t k = 0; k < n_present(); ++k) sum = std::max(sum, mass_of(k));
      return mass - sum;
    case Impurity::kCostGini:
      for (std::size_t k = 0; k < n_present(); ++k) {
        const double* loss = &rules_.loss[std::size_t{labels_[k]} * rules_.n_classes];
        for (std::size_t j = 0; j < n_present(); ++j) {
          sum += loss[labels_[j]] * mass_of(j) * mass_of(k);
        }
      }
      return sum / mass;
    default:  // Twoing has no impurity of its own, and takes Gini's as its scale.
      for (std::size_t k = 0; k < n_present(); ++k) sum += mass_of(k) * mass_of(k);
      return mass - sum / mass;
  }
}

void ClassCriterion::reset(const Sample& sample) {
  labels_.clear();
  totals_.clear();
  for (const ClassTotal& total : sample.classes) {
    labels_.push_back(total.label);
    totals_.push_back(total.weight * rules_.mass_factor(total.label));
  }
  take_totals(sample.totals.count);
}

// A class keeps its slot even if the tallies hold none of it.
std::uint32_t ClassCriterion::narrow(Span<Quad> tallies) {
  std::fill(totals_.begin(), totals_.end(), 0.0);
  double count = 0;
  for (const Quad* tally = tallies.begin(); tally != tallies.end(); tally += width()) {
    count += tally->at[kCount];
    for (std::size_t k = 0; k < n_present(); ++k) totals_[k] += masses(tally)[k];
  }
  if (count > 0) take_totals(count);
  return static_cast<std::uint32_t>(count);
}

void ClassCriterion::take_totals(double count) {
  mass_ = std::accumulate(totals_.begin(), totals_.end(), 0.0);
  n_quads_ = (n_present() + 3) / 4;
  shares_[n_quads_ - 1] = Quad{};
  squared_shares_ = 0;
  for (std::uint32_t slot = 0; slot < n_present(); ++slot) {
    const double share = totals_[slot] / mass_;
    doubles(shares_.data())[slot] = share;
    squared_shares_ += share * share;
    classes_[labels_[slot]] = {rules_.mass_factor(labels_[slot]), share, slot};
  }
  impurity_ = impurity_of([&](std::size_t k) { return totals_[k]; });
  most_count_ = count - least_count_;
}

// The first principal component of the levels' class shares (Coppersmith, Hong and Hosking 1999).
void ClassCriterion::set_keys(Span<Level> levels) const {
  std::vector<double> weights, shares;
  for (const Level& level : levels) {
    weights.push_back(level.tally->at[kMass]);
    for (std::size_t k = 0; k < n_present(); ++k) {
      shares.push_back(masses(level.tally)[k] / weights.back());
    }
  }
  const std::vector<double> scores = first_component_scores(shares, weights);
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i].key = scores[i];
}

double ClassCriterion::gain_of(const double* left) const {
  const Impurity impurity = formula_of(rules_);
  if (impurity != Impurity::kGini && impurity != Impurity::kTwoing) {
    const double gain = impurity_ - impurity_of([&](std::size_t k) { return left[k]; }) -
                        impurity_of([&](std::size_t k) { return totals_[k] - left[k]; });
    return std::max(gain, 0.0);
  }
  double left_mass = 0;
  for (std::size_t k = 0; k < n_present(); ++k) left_mass += left[k];
  if (left_mass <= 0) return 0;
  double squares = 0;
  double sum = 0;
  for (std::size_t k = 0; k < n_present(); ++k) {
    const double excess = left[k] - share(k) * left_mass;
    squares += excess * excess;
    sum += std::abs(excess);
  }
  const double norm = impurity == Impurity::kGini ? squares : sum * sum / 4;
  return norm * mass_ / (left_mass * right_of(left_mass));
}

double ClassCriterion::bound_of(double left_mass, const Quad* bin) const {
  const double* left = doubles(left_.data());
  const double* within = masses(bin);
  const Impurity impurity = formula_of(rules_);

  // With two classes every gain is convex in the left side's masses, so it is greatest at a corner
  // of the box that they can reach.
  if (n_present() == 2) {
    double bound = 0;
    for (const double first : {left[0], left[0] + within[0]}) {
      for (const double second : {left[1], left[1] + within[1]}) {
        bound = std::max(bound, gain_of(std::array{first, second}.data()));
      }
    }
    return bound;
  }
  // Cost-weighted Gini need not be concave, so nothing is ruled out.
  if (impurity == Impurity::kCostGini) return kInfinity;
  // A concave impurity only grows as a side takes in cases, so the best that can happen is that the
  // bin's cases add none.
  if (impurity == Impurity::kEntropy || impurity == Impurity::kMisclassification) {
    return impurity_ - impurity_of([&](std::size_t k) { return left[k]; }) -
           impurity_of([&](std::size_t k) { return totals_[k] - left[k] - within[k]; });
  }
  // Gini and twoing are norms of the classes' excesses over a denominator that is least at an end
  // of the bin. A class's excess is greatest with all of its own cases in, and least with all the
  // others'.
  const double bin_mass = bin->at[kMass];
  double squares = 0;
  double sum = 0;
  for (std::size_t k = 0; k < n_present(); ++k) {
    const double excess = left[k] - share(k) * left_mass;
    const double reach =
        std::max(excess + within[k] * (1 - share(k)), share(k) * (bin_mass - within[k]) - excess);
    squares += reach * reach;
    sum += reach;
  }
  const double after = left_mass + bin_mass;
  const double numerator = mass_ * (impurity == Impurity::kGini ? squares : sum * sum / 4);
  const double denominator = std::min(left_mass * right_of(left_mass), after * right_of(after));
  const double at_edges = 2 * std::min(after, right_of(left_mass));
  return numerator < at_edges * denominator ? numerator / denominator : at_edges;
}

}  // namespace arboleda
