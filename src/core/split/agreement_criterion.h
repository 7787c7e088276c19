#ifndef ARBOLEDA_CORE_SPLIT_AGREEMENT_CRITERION_H
#define ARBOLEDA_CORE_SPLIT_AGREEMENT_CRITERION_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/outcome/cases.h"
#include "core/outcome/criterion.h"

namespace arboleda {

// How well a question predicts the sides of a split. A case's response is its vote: 1 if the split
// sent it left, and -1 if right. A question's gain is its agreement, the share of weight that it
// sends as the split does, whichever way round suits it; it must beat the majority rule.
class AgreementCriterion {
 public:
  static constexpr std::size_t kLead = 1;  // the weight sent left less the weight sent right
  using Item = Quad;

  // `all` is the tally of every case that the split placed.
  AgreementCriterion(const Quad& all, bool judge_where_present)
      : present_(all), judged_(all), judge_where_present_(judge_where_present) {}

  const Quad& total() const { return present_; }

  static constexpr std::size_t width() { return 1; }
  ARBOLEDA_INLINE static void describe(const Case& one, Item& item) {
    item.at = Quad::Vector{one.weight, one.weight * one.response, 1, 0};
  }
  ARBOLEDA_INLINE static void add(Quad* tally, const Item& item) { tally->at += item.at; }

  std::uint32_t narrow(Span<Quad> tallies) {
    present_ = Quad{};
    for (const Quad& tally : tallies) add(&present_, tally);
    if (judge_where_present_) judged_ = present_;
    return static_cast<std::uint32_t>(present_.at[kCount]);
  }

  // Of a question under which the agreeing weight exceeds the disagreeing by `margin`.
  ARBOLEDA_INLINE double agreement(double margin) const {
    const double agreeing = (present_.at[kMass] + margin) / 2;
    const double total = judged_.at[kMass];
    return agreeing - majority() > kLeastAssociation * total ? std::min(agreeing / total, 1.0)
                                                             : kNoGain;
  }
  double association(double agreement) const {
    const double share = majority() / judged_.at[kMass];
    return (agreement - share) / (1 - share);
  }

  class Sweep {
   public:
    ARBOLEDA_INLINE Sweep(const AgreementCriterion& criterion, int /*direction*/)
        : node_(criterion), balance_(-criterion.present_.at[kLead]) {}

    ARBOLEDA_INLINE void add(const Case& one) {
      count_ += 1;
      balance_ += 2 * one.weight * one.response;
    }
    ARBOLEDA_INLINE void add(const Quad* tally) {
      count_ += tally->at[kCount];
      balance_ += 2 * tally->at[kLead];
    }

    ARBOLEDA_INLINE double gain() const {
      if (count_ < kLeastCases || count_ > node_.present_.at[kCount] - kLeastCases) return kNoGain;
      return node_.agreement(std::abs(balance_));
    }

    // The margin is greatest once all of the bin's votes for one side are in.
    ARBOLEDA_INLINE double bound(const Quad* bin) const {
      return node_.agreement(std::abs(balance_ + bin->at[kLead]) + bin->at[kMass]);
    }

   private:
    const AgreementCriterion& node_;
    double count_ = 0;
    double balance_;  // the lead below the cut less the lead above it
  };

 private:
  static constexpr double kLeastCases = 2;  // on each side of a threshold
  static constexpr double kLeastAssociation = 1e-10;

  ARBOLEDA_INLINE double majority() const {
    return (judged_.at[kMass] + std::abs(judged_.at[kLead])) / 2;
  }

  Quad present_;
  Quad judged_;
  bool judge_where_present_;
};

}  // namespace arboleda

#endif
