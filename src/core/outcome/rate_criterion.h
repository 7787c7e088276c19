#ifndef ARBOLEDA_CORE_OUTCOME_RATE_CRITERION_H
#define ARBOLEDA_CORE_OUTCOME_RATE_CRITERION_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/base/numbers.h"
#include "core/outcome/cases.h"
#include "core/outcome/criterion.h"

namespace arboleda {

// The Poisson deviance. A case's response is its events, and its mass is its weighted exposure.
// With O the events on a side, and E those that the sample's rate leads one to expect there, a
// split gains the sum over its sides of 2 O ln(O / E).
class RateCriterion {
 public:
  static constexpr std::size_t kEvents = 1;
  static constexpr std::size_t kSpread = 3;  // the sum over the cases of |O - E|
  using Item = Quad;

  // `exposures` go by row.
  RateCriterion(const Sample& sample, const double* exposures, const LeastSide& least)
      : exposures_(exposures), impurity_(sample.totals.squares), least_count_(least.count) {
    take_totals(sample.totals.exposure, sample.totals.events, sample.totals.count);
  }

  double impurity() const { return impurity_; }
  static constexpr std::size_t width() { return 1; }

  ARBOLEDA_INLINE void describe(const Case& one, Item& item) const {
    const double mass = one.weight * exposures_[one.row];
    const double events = one.weight * one.response;
    item.at =
        Quad::Vector{mass, events, static_cast<double>(one.count), std::abs(events - rate_ * mass)};
  }
  ARBOLEDA_INLINE static void add(Quad* tally, const Item& item) { tally->at += item.at; }

  // The tallies' spreads are widened, so that they hold at the new rate.
  std::uint32_t narrow(Span<Quad> tallies) {
    Quad total{};
    for (const Quad& tally : tallies) add(&total, tally);
    if (total.at[kCount] == 0) return 0;
    const double before = rate_;
    take_totals(total.at[kMass], total.at[kEvents], total.at[kCount]);
    for (Quad& tally : tallies) tally.at[kSpread] += std::abs(rate_ - before) * tally.at[kMass];
    return static_cast<std::uint32_t>(total.at[kCount]);
  }

  static constexpr bool tries_all_subsets() { return false; }

  // By falling rate, rounded as VarianceCriterion rounds its means.
  void set_keys(Span<Level> levels) const {
    for (Level& level : levels) {
      const double rate = level.tally->at[kEvents] / level.tally->at[kMass];
      level.key = rate == 0 ? 0 : -std::rint(rate / (rate_ * kTieTolerance));
    }
  }

  class Sweep {
   public:
    ARBOLEDA_INLINE Sweep(const RateCriterion& criterion, int direction)
        : node_(criterion), direction_(direction) {}

    ARBOLEDA_INLINE void add(const Case& one) {
      mass_ += one.weight * node_.exposures_[one.row];
      events_ += one.weight * one.response;
      count_ += one.count;
    }
    ARBOLEDA_INLINE void add(const Quad* tally, double sign = 1) {
      mass_ += sign * tally->at[kMass];
      events_ += sign * tally->at[kEvents];
      count_ += sign * tally->at[kCount];
    }

    // Logarithms are slow, so a cut that cannot tie with an earlier one of this sweep has no gain.
    ARBOLEDA_INLINE double gain() {
      if (count_ < node_.least_count_ || count_ > node_.most_count_) return kNoGain;
      const double left = node_.rate_ * mass_;
      const double right = std::max(node_.events_ - left, node_.events_ * kLeastShare);
      const double excess = events_ - left;
      if (excess * direction_ > 0) return kNoGain;
      if (node_.most_gain(std::abs(excess), std::min(left, right)) < to_tie_) return kNoGain;
      const double gain = 2 * std::max(side(left, excess) + side(right, -excess), 0.0);
      to_tie_ = std::max(to_tie_, tie_floor(gain));
      return gain;
    }

    // The excess of events is greatest in magnitude once all the cases of one sign are in.
    ARBOLEDA_INLINE double bound(const Quad* bin) const {
      if (count_ + bin->at[kCount] < node_.least_count_ || count_ > node_.most_count_) {
        return kNoGain;
      }
      const double before = node_.rate_ * mass_;
      const double after = before + node_.rate_ * bin->at[kMass];
      const double middle = 2 * events_ + bin->at[kEvents] - before - after;
      const double least = std::min(before, node_.events_ - after);
      if (least <= node_.events_ * kLeastShare) return kInfinity;
      return node_.most_gain((std::abs(middle) + bin->at[kSpread]) / 2, least);
    }

   private:
    // O ln(O / E), in a form that keeps its digits when O is close to E.
    ARBOLEDA_INLINE static double side(double expected, double excess) {
      const double ratio = excess / expected;
      return ratio > -1 ? (expected + excess) * std::log1p(ratio) : 0;
    }

    const RateCriterion& node_;
    double direction_;
    double mass_ = 0;
    double events_ = 0;
    double count_ = 0;
    double to_tie_ = 0;
  };

 private:
  // Without events there is nothing to part, and no split is allowed.
  void take_totals(double mass, double events, double count) {
    events_ = events;
    rate_ = events / mass;
    most_count_ = events > 0 ? count - least_count_ : -1;
  }

  // No less than the gain of a split with this excess, whose lighter side expects `least` events.
  // It is Pearson's statistic, raised for a side that falls short by the share u of its events:
  // 2 ((1 - u) ln(1 - u) + u) = u^2 (1 + u / 3 + u^2 / 6 + ...), which is at most u^2 (1 + u).
  ARBOLEDA_INLINE double most_gain(double excess, double least) const {
    const double share = excess / least;
    return excess * share * (1 + std::min(share, 1.0)) * events_ / (events_ - least);
  }

  const double* exposures_;
  double impurity_;
  double least_count_;
  double most_count_ = 0;
  double events_ = 0;
  double rate_ = 0;
};

}  // namespace arboleda

#endif
