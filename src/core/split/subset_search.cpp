#include "core/split/subset_search.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace arboleda {
namespace {

constexpr std::size_t kAlwaysExhaustiveLevels = 10;
constexpr int kMostDraws = 32;

}  // namespace

template <class Criterion>
double SubsetSearch::best_prefix(Criterion& criterion) {
  typename Criterion::Sweep sweep(criterion, 0);
  double best = kNoGain;
  std::size_t n_left = 0;
  for (std::size_t i = 0; i + 1 < levels_.size(); ++i) {
    sweep.add(levels_[i].tally);
    const double gain = sweep.gain();
    if (exceeds(gain, best)) std::tie(best, n_left) = std::pair(gain, i + 1);
  }
  for (std::size_t i = 0; i < n_left; ++i) levels_[i].goes_left = true;
  return best;
}

// In Gray code order, each subset differs from the one before by a single level. The last level
// stays on the right, since a subset and its complement are one split.
template <class Criterion>
double SubsetSearch::best_of_all(Criterion& criterion) {
  typename Criterion::Sweep sweep(criterion, 0);
  double best = kNoGain;
  std::uint32_t best_members = 0;
  double mass = 0;
  double left_mass = 0;
  for (const Level& level : levels_) mass += level.tally->at[kMass];
  for (std::uint32_t step = 1; step < std::uint32_t{1} << (levels_.size() - 1); ++step) {
    const std::uint32_t members = step ^ (step >> 1);
    const int moved = __builtin_ctz(step);
    const double sign = 2.0 * ((members >> moved) & 1) - 1;
    sweep.add(levels_[moved].tally, sign);
    left_mass += sign * levels_[moved].tally->at[kMass];
    // Once heavy levels have come and gone, the sums of far lighter ones are mere rounding.
    const double gain = left_mass > mass * kLeastShare ? sweep.gain() : std::min(0.0, sweep.gain());
    if (exceeds(gain, best)) std::tie(best, best_members) = std::pair(gain, members);
  }
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    if (((best_members >> i) & 1) != 0) levels_[i].goes_left = true;
  }
  return best;
}

// Each level tosses a coin, and all toss again until both sides have their least size.
template <class Criterion>
double SubsetSearch::draw_subset(Criterion& criterion, Random& random) {
  double gain = kNoGain;
  for (int draw = 0; draw < kMostDraws && gain == kNoGain; ++draw) {
    typename Criterion::Sweep sweep(criterion, 0);
    for (Level& level : levels_) {
      level.goes_left = random.below(2) == 0;
      if (level.goes_left) sweep.add(level.tally);
    }
    gain = sweep.gain();
  }
  return gain;
}

template <class Criterion>
double SubsetSearch::search_levels(std::uint32_t variable, Criterion& criterion, Random& random) {
  if (rules_.random_cuts) return draw_subset(criterion, random);
  const bool few_levels = levels_.size() <= kAlwaysExhaustiveLevels ||
                          coded_.coding(variable).largest <= rules_.max_exhaustive_levels;
  const bool exhaustive = few_levels && criterion.tries_all_subsets();
  if (!exhaustive) criterion.set_keys(levels_);
  std::sort(levels_.begin(), levels_.end(), [](const Level& a, const Level& b) {
    return a.key < b.key || (a.key == b.key && a.code < b.code);
  });
  return exhaustive ? best_of_all(criterion) : best_prefix(criterion);
}

void SubsetSearch::tally(Cases cases, Span<const std::uint32_t> variables, AnyCriterion criterion) {
  with_criterion(criterion, [&](const auto& own) { tallies_.tally(cases, variables, own); });
}

double SubsetSearch::search(std::size_t lane, AnyCriterion criterion, Random& random) {
  const std::uint32_t variable = tallies_.variable(lane);
  const bool leaves_out =
      rules_.missing_values == MissingValues::kLeaveOut && coded_.coding(variable).has_missing;
  return with_criterion(criterion, [&](auto& own) {
    levels_ = tallies_.levels(lane, own);
    if (levels_.size() < 2) return kNoGain;
    if (!leaves_out) return search_levels(variable, own, random);
    auto present = leave_out_missing(levels_, own);
    return levels_.size() < 2 ? kNoGain : search_levels(variable, present, random);
  });
}

std::uint32_t SubsetSearch::count() const {
  double count = 0;
  for (const Level& level : levels_) count += level.tally->at[kCount];
  return static_cast<std::uint32_t>(count);
}

Subset SubsetSearch::subset() const {
  Subset subset;
  subset.left.reserve(levels_.size());
  subset.right.reserve(levels_.size());
  for (const Level& level : levels_) {
    if (level.code == kMissingCode) continue;
    (level.goes_left ? subset.left : subset.right).push_back(level.code);
  }
  std::sort(subset.left.begin(), subset.left.end());
  std::sort(subset.right.begin(), subset.right.end());
  return subset;
}

Side SubsetSearch::missing_side() const {
  for (const Level& level : levels_) {
    if (level.code == kMissingCode) return level.goes_left ? Side::kLeft : Side::kRight;
  }
  return Side::kUnknown;
}

}  // namespace arboleda
