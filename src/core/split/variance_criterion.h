#ifndef ARBOLEDA_CORE_SPLIT_VARIANCE_CRITERION_H
#define ARBOLEDA_CORE_SPLIT_VARIANCE_CRITERION_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/split/cases.h"
#include "core/split/criterion.h"
#include "core/split/split_rules.h"

namespace arboleda {

// Squared error, and the Gini index of a node that holds two classes, which is twice the variance
// of their indicator. With s the left side's sum of mass * residual, a split gains
// s^2 * mass / (left mass * right mass).
class VarianceCriterion {
 public:
  static constexpr std::size_t kSum = 2;       // of mass * residual
  static constexpr std::size_t kAbsolute = 3;  // of its magnitude
  using Item = Quad;

  VarianceCriterion(const Sample& sample, const SplitRules& rules)
      : mass_(sample.totals.weight),
        origin_(sample.totals.origin),
        offset_(sample.totals.offset),
        largest_residual_(sample.totals.largest_residual),
        impurity_(sample.totals.squares),
        scale_(mass_),
        least_count_(rules.min_bucket),
        most_count_(static_cast<double>(sample.totals.count) - rules.min_bucket) {
    if (!sample.classes.empty()) take_classes(sample.classes[0], sample.classes[1], rules);
  }

  double mass() const { return mass_; }
  double impurity() const { return impurity_; }
  double scale() const { return scale_; }
  double least_count() const { return least_count_; }
  double most_count() const { return most_count_; }

  static constexpr std::size_t width() { return 1; }

  ARBOLEDA_INLINE double mass_of(const Case& one) const {
    return one.weight * (one.response == origin_ ? first_factor_ : second_factor_);
  }
  ARBOLEDA_INLINE double residual_of(const Case& one) const {
    return (one.response - origin_) - offset_;
  }
  ARBOLEDA_INLINE void describe(const Case& one, Item& item) const {
    const double mass = mass_of(one);
    const double sum = mass * residual_of(one);
    item.at = Quad::Vector{mass, static_cast<double>(one.count), sum, std::abs(sum)};
  }
  ARBOLEDA_INLINE static void add(Quad* tally, const Item& item) { tally->at += item.at; }

  // The tallies are changed to hold residuals from their own mean, and a bound on their magnitudes.
  std::uint32_t narrow(Span<Quad> tallies) {
    Quad total{};
    for (const Quad& tally : tallies) add(&total, tally);
    if (total.at[kCount] == 0) return 0;
    const double drift = total.at[kSum] / total.at[kMass];
    const Quad::Vector change{0, 0, -drift, std::abs(drift)};
    for (Quad& tally : tallies) tally.at += change * tally.at[kMass];
    offset_ += drift;
    largest_residual_ += std::abs(drift);
    scale_ *= total.at[kMass] / mass_;
    mass_ = total.at[kMass];
    most_count_ = total.at[kCount] - least_count_;
    return static_cast<std::uint32_t>(total.at[kCount]);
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
      return sum_ * sum_ * node_.scale_ / balance(mass_);
    }

    // Within the bin, |s| is greatest once all residuals of one sign are in. The denominator is
    // concave, so least at an end. Near the edges of the node, where it vanishes, |s| is at most
    // the lighter side's mass times the largest residual. A bound under `floor` is not worked out.
    ARBOLEDA_INLINE double bound(const Quad* bin, double floor) const {
      const double reach = std::abs(sum_ + bin->at[kSum] / 2) + bin->at[kAbsolute] / 2;
      const double after = mass_ + bin->at[kMass];
      const double numerator = reach * reach * node_.scale_;
      const double denominator = std::min(balance(mass_), balance(after));
      if (numerator < floor * denominator) return kNoGain;
      const double heavier = std::max({mass_, node_.mass_ - after, node_.mass_ / 2});
      const double at_edges = reach * node_.largest_residual_ * node_.scale_ / heavier;
      return numerator < at_edges * denominator ? numerator / denominator : at_edges;
    }

   private:
    ARBOLEDA_INLINE double balance(double left) const {
      return left * std::max(node_.mass_ - left, node_.mass_ * kLeastShare);
    }

    const VarianceCriterion& node_;
    double direction_;
    double mass_ = 0;
    double count_ = 0;
    double sum_ = 0;
  };

 private:
  // The labels themselves serve as the indicator, `step` apart.
  void take_classes(const ClassTotal& first, const ClassTotal& second, const SplitRules& rules) {
    first_factor_ = rules.mass_factor(first.label);
    second_factor_ = rules.mass_factor(second.label);
    mass_ = first.weight * first_factor_ + second.weight * second_factor_;
    const double share = second.weight * second_factor_ / mass_;
    const double step = second.label - first.label;
    origin_ = first.label;
    offset_ = share * step;
    largest_residual_ = std::max(share, 1 - share) * step;
    impurity_ = 2 * first.weight * first_factor_ * share;
    scale_ = 2 * mass_ / (step * step);
  }

  double mass_;
  double origin_;
  double offset_;
  double largest_residual_;
  double impurity_;
  double scale_;  // a gain is s^2 * scale / (left mass * right mass)
  double least_count_;
  double most_count_;
  double first_factor_ = 1;
  double second_factor_ = 1;
};

}  // namespace arboleda

#endif
