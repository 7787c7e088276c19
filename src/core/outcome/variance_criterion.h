#ifndef ARBOLEDA_CORE_OUTCOME_VARIANCE_CRITERION_H
#define ARBOLEDA_CORE_OUTCOME_VARIANCE_CRITERION_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/outcome/cases.h"
#include "core/outcome/criterion.h"

namespace arboleda {

// Squared error, and the Gini index of a node that holds two classes, which is twice the variance
// of their indicator. With s the left side's sum of mass * residual, a split gains
// s^2 * mass / (left mass * right mass).
class VarianceCriterion {
 public:
  static constexpr std::size_t kSum = 1;  // of mass * residual; the last sum is of its magnitude
  using Item = Quad;

  VarianceCriterion(const Sample& sample, const LeastSide& least)
      : mass_(sample.totals.weight),
        origin_(sample.totals.origin),
        offset_(sample.totals.offset),
        largest_residual_(sample.totals.largest_residual),
        impurity_(sample.totals.squares),
        scale_(mass_),
        least_mass_(least.mass),
        least_count_(least.count),
        most_count_(static_cast<double>(sample.totals.count) - least.count) {}

  // For a sample of two classes, whose masses have these factors. The labels themselves serve as
  // the indicator, `step` apart.
  void take_classes(const ClassTotal& first, const ClassTotal& second,
                    const std::array<double, 2>& factors, bool are_among_more) {
    factors_ = factors;
    mass_ = first.weight * factors_[0] + second.weight * factors_[1];
    const double share = second.weight * factors_[1] / mass_;
    const double step = second.label - first.label;
    origin_ = first.label;
    offset_ = share * step;
    largest_residual_ = std::max(share, 1 - share) * step;
    impurity_ = 2 * first.weight * factors_[0] * share;
    scale_ = 2 * mass_ / (step * step);
    order_ = -1;
    // A least size can rule out the best prefix of the levels.
    tries_all_subsets_ = are_among_more && least_count_ > 1;
  }

  double mass() const { return mass_; }
  double impurity() const { return impurity_; }
  double scale() const { return scale_; }
  double largest_residual() const { return largest_residual_; }
  // No split that the rules allow has a smaller product of its sides' masses.
  double least_balance() const { return least_mass_ * (mass_ - least_mass_); }
  double least_count() const { return least_count_; }
  double most_count() const { return most_count_; }

  static constexpr std::size_t width() { return 1; }

  ARBOLEDA_INLINE double mass_of(const Case& one) const {
    return one.weight * factors_[static_cast<std::size_t>(one.response > origin_)];
  }
  ARBOLEDA_INLINE double residual_of(const Case& one) const {
    return (one.response - origin_) - offset_;
  }
  ARBOLEDA_INLINE void describe(const Case& one, Item& item) const {
    const double mass = mass_of(one);
    const double sum = mass * residual_of(one);
    item.at = Quad::Vector{mass, sum, static_cast<double>(one.count), std::abs(sum)};
  }
  ARBOLEDA_INLINE static void add(Quad* tally, const Item& item) { tally->at += item.at; }

  // The tallies are changed to hold residuals from their own mean, and a bound on their magnitudes.
  std::uint32_t narrow(Span<Quad> tallies) {
    Quad total{};
    for (const Quad& tally : tallies) add(&total, tally);
    if (total.at[kCount] == 0) return 0;
    const double drift = total.at[kSum] / total.at[kMass];
    const Quad::Vector change{0, -drift, 0, std::abs(drift)};
    for (Quad& tally : tallies) tally.at += change * tally.at[kMass];
    offset_ += drift;
    largest_residual_ += std::abs(drift);
    scale_ *= total.at[kMass] / mass_;
    mass_ = total.at[kMass];
    most_count_ = total.at[kCount] - least_count_;
    return static_cast<std::uint32_t>(total.at[kCount]);
  }

  bool tries_all_subsets() const { return tries_all_subsets_; }

  // By rising mean, or rising share of the first class. A least size can fall among levels with
  // equal means, so keys are rounded: such levels then keep their own order, whatever the order of
  // the rows.
  void set_keys(Span<Level> levels) const {
    const double step = order_ * std::sqrt(impurity_ / mass_) * kTieTolerance;
    for (Level& level : levels) {
      const double mean = level.tally->at[kSum] / level.tally->at[kMass];
      level.key = step == 0 ? mean : std::rint(mean / step);
    }
  }

  class Sweep {
   public:
    ARBOLEDA_INLINE Sweep(const VarianceCriterion& criterion, int direction)
        : node_(criterion), direction_(direction) {}

    ARBOLEDA_INLINE void add(const Case& one) {
      const double mass = node_.mass_of(one);
      mass_ += mass;
      count_ += one.count;
      sum_ += mass * node_.residual_of(one);
    }
    ARBOLEDA_INLINE void add(const Quad* tally, double sign = 1) {
      mass_ += sign * tally->at[kMass];
      count_ += sign * tally->at[kCount];
      sum_ += sign * tally->at[kSum];
    }

    ARBOLEDA_INLINE double gain() const {
      if (count_ < node_.least_count_ || count_ > node_.most_count_) return kNoGain;
      if (sum_ * direction_ > 0) return kNoGain;
      const double right = std::max(node_.mass_ - mass_, node_.mass_ * kLeastShare);
      return sum_ * sum_ * node_.scale_ / (mass_ * right);
    }

   private:
    const VarianceCriterion& node_;
    double direction_;
    double mass_ = 0;
    double count_ = 0;
    double sum_ = 0;
  };

 private:
  double mass_;
  double origin_;
  double offset_;
  double largest_residual_;
  double impurity_;
  double scale_;  // a gain is s^2 * scale / (left mass * right mass)
  double least_mass_;
  double least_count_;
  double most_count_;
  std::array<double, 2> factors_{1, 1};  // of the two classes' masses
  double order_ = 1;                     // of levels, by their means
  bool tries_all_subsets_ = false;
};

}  // namespace arboleda

#endif
