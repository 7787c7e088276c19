#ifndef ARBOLEDA_CORE_SPLIT_LANE_SWEEP_H
#define ARBOLEDA_CORE_SPLIT_LANE_SWEEP_H

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/base/shuffles.h"
#include "core/base/simd.h"
#include "core/outcome/variance_criterion.h"
#include "core/split/batch.h"

namespace arboleda {

// VarianceCriterion::Sweep and Cut::offer() for a vector of lanes at once, with no branch. Most
// searches have no least size and no direction to check, and are built without.
template <class Vectors, bool kConstrained>
class LaneSweep {
 public:
  using Doubles = typename Vectors::Doubles;

  // The left side, to which the caller adds. Only a constrained sweep reads the count.
  Doubles mass{};
  Doubles sum{};
  Doubles count{};

  // For the lanes from `first`. A lane's criterion is criterion_of(lane).
  template <class CriterionOf>
  ARBOLEDA_INLINE LaneSweep(const Batch& batch, std::size_t first, const CriterionOf& criterion_of)
      : least_count_(criterion_of(first).least_count()) {
    set_elements(total_, [&](std::size_t i) { return criterion_of(first + i).mass(); });
    set_elements(scale_, [&](std::size_t i) { return criterion_of(first + i).scale(); });
    set_elements(most_count_, [&](std::size_t i) { return criterion_of(first + i).most_count(); });
    set_elements(direction_, [&](std::size_t i) -> double { return batch.directions[first + i]; });
    least_right_ = total_ * kLeastShare;
  }

  // Scores a cut here, in the lanes where `place` is below `end`.
  ARBOLEDA_INLINE void offer(const Doubles& place, const Doubles& end) {
    const Doubles none = Doubles{} + kNoGain;
    const Doubles right = total_ - mass;
    balance_ = mass * (right > least_right_ ? right : least_right_);
    Doubles score = place < end ? sum * sum / balance_ : none;
    if constexpr (kConstrained) {
      score = count >= least_count_ ? score : none;
      score = count <= most_count_ ? score : none;
      score = sum * direction_ <= 0 ? score : none;
    }
    const auto better = score > to_beat_;
    best_place_ = better ? place : best_place_;
    to_beat_ = better ? score * (1 + kTieTolerance) : to_beat_;
  }

  // The left mass times the right, at the last offer.
  ARBOLEDA_INLINE const Doubles& balance() const { return balance_; }

  // Gives the batch each lane's best cut, whose code is code_at(place, lane).
  template <class CodeAt>
  ARBOLEDA_INLINE void write_best(Batch& batch, std::size_t first, const CodeAt& code_at) const {
    const Doubles scaled = to_beat_ * scale_ * (1 / (1 + kTieTolerance));
    const Doubles gains = to_beat_ >= 0 ? scaled : to_beat_;
    const auto places = __builtin_convertvector(best_place_, typename Vectors::HalfInts);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Vectors::kDoubles; ++i) {
      batch.best[first + i] = {gains[i], code_at(static_cast<Code>(places[i]), first + i)};
    }
  }

 private:
  double least_count_;
  Doubles total_{};
  Doubles scale_{};
  Doubles least_right_{};
  Doubles most_count_{};
  Doubles direction_{};
  Doubles balance_{};
  Doubles best_place_{};
  Doubles to_beat_ = Doubles{} + kNoGain;
};

// Calls sweep(first_lane, is_constrained) for each vector of the batch's lanes.
template <class Vectors, class Sweep>
ARBOLEDA_INLINE inline void for_each_lane_vector(const Batch& batch,
                                                 const VarianceCriterion& criterion,
                                                 const Sweep& sweep) {
  const bool constrained = criterion.least_count() > 1 || batch.has_directions;
  for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kDoubles) {
    constrained ? sweep(first, std::true_type{}) : sweep(first, std::false_type{});
  }
}

}  // namespace arboleda

#endif
