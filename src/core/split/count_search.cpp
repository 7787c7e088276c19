#include "core/split/count_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

// With L and R the weights of the two sides, a class's excess is (its weight on the left) * R -
// (its weight on the right) * L. A split's score is the sum of the squared excesses over L * R,
// and its gain is the score over L + R.

namespace arboleda {
namespace {

// Floats hold every whole number up to here.
constexpr double kMostWeight = 1 << 24;

// Each code gets a bin if that makes no more counts than the second cache holds, nor more than this
// for each case in each lane. Two classes need fewer, as they can do with coarse bins.
constexpr std::size_t kMostCounts = std::size_t{1} << 16;
constexpr std::size_t kCountsPerCase = 32;
constexpr std::size_t kCountsPerCaseOfTwoClasses = 8;

// Coarse bins are about as many as the cases, up to this many bits' worth.
constexpr int kMostBits = 10;

// A side with no weight has no excess, and so no score.
template <class Floats>
ARBOLEDA_INLINE inline void divide_by_sides(Floats& squares, const Floats& left,
                                            const Floats& right) {
  Floats balance = left * right;
  keep_greatest(balance, Floats{} + 1);
  squares /= balance;
}

template <class Vectors>
ARBOLEDA_INLINE inline void load_floats(typename Vectors::Floats& floats,
                                        const CountTable::Count* counts) {
  typename Vectors::Ints ints;
  load(ints, counts);
  floats = __builtin_convertvector(ints, typename Vectors::Floats);
}

}  // namespace

CountSearch::CountSearch(const SplitRules& rules)
    : rules_(rules), knows_rules_(rules.least_side.count <= 1 && rules.directions.empty()) {}

template <class Vectors>
ARBOLEDA_INLINE inline bool CountSearch::choose_bins(Batch& batch) {
  CodeRanges ranges;
  find_ranges<Vectors>(batch, 0, batch.n_lanes, ranges);
  std::size_t n_codes = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) n_codes += ranges.width(lane) + 1;
  const std::size_t size = batch.cases().size();
  const std::size_t per_case = classes_.size() > 2 ? kCountsPerCase : kCountsPerCaseOfTwoClasses;
  is_coarse_ = n_codes * classes_.size() > std::min(per_case * size * batch.n_lanes, kMostCounts);
  if (is_coarse_ && classes_.size() > 2) return false;
  binning_.span(batch, ranges,
                is_coarse_ ? std::min(bit_width(size), kMostBits) : bit_width(n_codes));
  return true;
}

// judge(place, score, bound, weight) sets, for a vector of bins, the score of the cut after each, a
// bound on its cuts, and its weight.
template <class Vectors, class Judge>
ARBOLEDA_INLINE inline CountSearch::Peaks CountSearch::screen_with(const Judge& judge) {
  const Span<float> bounds = scratch(bounds_, table_.n_places());
  typename Vectors::Floats best{}, peaks{}, score, bound, weight;
  for (std::size_t place = 0; place < bounds.size(); place += Vectors::kFloats) {
    judge(place, score, bound, weight);
    bound = weight > 0 ? bound : -1;
    keep_greatest(best, score);
    keep_greatest(peaks, bound);
    store(&bounds[place], bound);
  }
  Peaks found{{}, Vectors::kFloats, greatest_in(best)};
  store(found.bounds.data(), peaks);
  return found;
}

template <class Vectors>
ARBOLEDA_INLINE inline CountSearch::Peaks CountSearch::screen() {
  using Floats = typename Vectors::Floats;
  const Span<const ClassTotal> classes = classes_;
  const Count* const rows = table_.row(0);
  const std::size_t n_places = table_.n_places();
  if (classes.size() > 2) {
    const auto total = static_cast<float>(weight_);
    return screen_with<Vectors>([&](std::size_t place, Floats& score, Floats& bound,
                                    Floats& weight) ARBOLEDA_INLINE {
      Floats left{}, before{}, own;
      for (std::size_t slot = 0; slot < classes.size(); ++slot) {
        load_floats<Vectors>(own, rows + slot * n_places + place - 1);
        before += own;
        load_floats<Vectors>(own, rows + slot * n_places + place);
        left += own;
      }
      const Floats right = total - left;
      score = Floats{};
      for (std::size_t slot = 0; slot < classes.size(); ++slot) {
        load_floats<Vectors>(own, rows + slot * n_places + place);
        const Floats excess = own * right - (static_cast<float>(classes[slot].weight) - own) * left;
        score += excess * excess;
      }
      divide_by_sides(score, left, right);
      bound = score;
      weight = left - before;
    });
  }
  // Two classes have opposite excesses. The gain is convex in their weights on the left, so inside
  // a bin it is greatest at a corner of the box that they can reach.
  const auto total_a = static_cast<float>(classes[0].weight);
  const auto total_b = static_cast<float>(classes[1].weight);
  const auto find_score = [=](Floats& score, const Floats& a, const Floats& b) ARBOLEDA_INLINE {
    const Floats right_a = total_a - a, right_b = total_b - b;
    const Floats excess = a * right_b - right_a * b;
    score = 2 * excess * excess;
    divide_by_sides(score, a + b, right_a + right_b);
  };
  return screen_with<Vectors>(
      [&, is_coarse = is_coarse_](std::size_t place, Floats& score, Floats& bound, Floats& weight)
          ARBOLEDA_INLINE {
            Floats a, b, a_before, b_before, corner;
            load_floats<Vectors>(a, rows + place);
            load_floats<Vectors>(b, rows + n_places + place);
            load_floats<Vectors>(a_before, rows + place - 1);
            load_floats<Vectors>(b_before, rows + n_places + place - 1);
            weight = (a + b) - (a_before + b_before);
            find_score(score, a, b);
            bound = score;
            if (!is_coarse) return;
            find_score(corner, a_before, b);
            keep_greatest(bound, corner);
            find_score(corner, a, b_before);
            keep_greatest(bound, corner);
          });
}

// The least bound that the screen may give to a bin with a cut of this score, even if the screen
// gave the score too. The root of a score is at most the weight, and single precision errs in it by
// less than the weight times 2^-24 for each class and eight more.
inline float CountSearch::least_bound_for(double score) const {
  const double error = weight_ * static_cast<double>(classes_.size() + 8) * 0x1p-24;
  const double root = std::max(std::sqrt(score) - 2 * error, 0.0);
  return static_cast<float>(root * root);
}

// left_of(slot) is a class's weight on the left.
template <class LeftOf>
inline double CountSearch::gain_of(const LeftOf& left_of) const {
  Count sum = 0;
  for (std::size_t slot = 0; slot < classes_.size(); ++slot) sum += left_of(slot);
  const double left = sum, right = weight_ - left;
  if (right == 0) return kNoGain;
  double squares = 0;
  for (std::size_t slot = 0; slot < classes_.size(); ++slot) {
    const double excess = left_of(slot) * weight_ - classes_[slot].weight * left;
    squares += excess * excess;
  }
  return squares / (left * right * weight_);
}

// Offers the cut after each promising bin, and returns the lanes with one that must be sorted. Only
// those bins keep their bounds. Within a bin of one class, no cut beats both ends.
inline LaneSet CountSearch::score_promising_bins(Batch& batch, const Peaks& peaks) {
  least_bound_ = least_bound_for(std::max<double>(peaks.score, batch.floor * weight_));
  const float least = least_bound_;
  float* const bounds = bounds_.data();
  const std::size_t n_places = table_.n_places();
  batch.best = {};
  LaneSet lanes_to_refine = 0;
  std::uint32_t high = 0;
  for (std::size_t i = 0; i < peaks.width; ++i) {
    high |= static_cast<std::uint32_t>(peaks.bounds[i] >= least) << i;
  }
  for_each_bit(high, [&](std::size_t first) {
    for (std::size_t place = first; place < n_places; place += peaks.width) {
      if (bounds[place] < least) continue;
      const std::size_t lane = table_.lane_at(place);
      const auto bin = static_cast<Code>(place - table_.place(0, lane));
      const double gain = gain_of([&](std::size_t slot) { return table_.row(slot)[place]; });
      batch.best[lane].offer(gain, binning_.last_code(bin, lane));
      const auto holds = [&](std::size_t slot) {
        return table_.row(slot)[place] > table_.row(slot)[place - 1];
      };
      if (binning_.holds_many_codes(bin, lane) && holds(0) && holds(1)) {
        lanes_to_refine |= 1U << lane;
      } else {
        bounds[place] = -1;
      }
    }
  });
  return lanes_to_refine;
}

template <class Vectors>
ARBOLEDA_INLINE inline void CountSearch::refine(Batch& batch, std::size_t lane) {
  const float* const bounds = &bounds_[table_.place(0, lane)];
  const float least = least_bound_;
  const Span<const Keyed> sorted = shortlist_.take<Vectors>(
      batch, lane, binning_, [=](Code bin) { return bounds[bin] >= least; });
  Cut best = batch.best[lane];
  std::array<Count, 2> left{};
  std::size_t last_place = 0;
  for (std::size_t i = 0; i + 1 < sorted.size(); ++i) {
    const auto code = static_cast<Code>(sorted[i].key);
    const std::size_t place = table_.place(binning_.bin_of(code, lane), lane);
    if (std::exchange(last_place, place) != place) {
      left = {table_.row(0)[place - 1], table_.row(1)[place - 1]};
    }
    const Case& one = batch.cases()[sorted[i].index];
    left[static_cast<std::size_t>(one.label() != classes_[0].label)] += CountTable::weight_of(one);
    if (sorted[i + 1].key == code) continue;
    best.offer(gain_of([&](std::size_t slot) { return left[slot]; }), code);
  }
  batch.best[lane] = best;
}

bool CountSearch::search(Batch& batch, const Sample& sample) {
  const bool can_count = sample.totals.can_be_counted && sample.totals.weight <= kMostWeight;
  if (!knows_rules_ || !can_count || batch.every_lane) return false;
  classes_ = sample.classes;
  weight_ = sample.totals.weight;
  bool has_bins = false;
  with_vectors<VectorPath::kAvx512>(rules_.vector_path, [&](auto vectors) ARBOLEDA_INLINE {
    using Vectors = decltype(vectors);
    has_bins = choose_bins<Vectors>(batch);
    if (!has_bins) return;
    table_.fill<Vectors>(batch, classes_, binning_);
    const Peaks peaks = screen<Vectors>();
    for_each_bit(score_promising_bins(batch, peaks),
                 [&](std::size_t lane) ARBOLEDA_INLINE { refine<Vectors>(batch, lane); });
  });
  return has_bins;
}

}  // namespace arboleda
