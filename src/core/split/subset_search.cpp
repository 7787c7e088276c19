#include "core/split/subset_search.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/split/linear_algebra.h"

namespace arboleda {
namespace {

constexpr std::size_t kAlwaysExhaustiveLevels = 10;

}  // namespace

// By rising mean, or rising share of the first class. A least size can fall among levels with equal
// means, so keys are rounded: such levels then keep their own order, whatever the order of the
// rows.
void SubsetSearch::set_keys(const VarianceCriterion& criterion) {
  const double spread = std::sqrt(criterion.impurity() / criterion.mass());
  const double step = (rules_.n_classes > 0 ? -spread : spread) * kTieTolerance;
  for (Level& level : levels_) {
    const double mean = level.tally->at[VarianceCriterion::kSum] / level.tally->at[kMass];
    level.key = step == 0 ? mean : std::rint(mean / step);
  }
}

void SubsetSearch::set_keys(const ClassCriterion& criterion) {
  std::vector<double> masses;
  std::vector<double> shares;
  for (const Level& level : levels_) {
    const Quad* tally = level.tally;
    masses.push_back(tally->at[kMass]);
    for (std::size_t k = 0; k < criterion.n_present(); ++k) {
      shares.push_back(ClassCriterion::masses(tally)[k] / masses.back());
    }
  }
  const std::vector<double> scores = first_component_scores(shares, masses);
  for (std::size_t i = 0; i < levels_.size(); ++i) levels_[i].key = scores[i];
}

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

template <class Criterion>
double SubsetSearch::search_levels(std::uint32_t variable, Criterion& criterion) {
  // A least size can rule out the best prefix, so then all subsets are tried even at a node that
  // is down to two of many classes.
  const bool few_levels = levels_.size() <= kAlwaysExhaustiveLevels ||
                          coded_.coding(variable).largest <= rules_.max_exhaustive_levels;
  const bool exhaustive = few_levels && rules_.n_classes > 2 &&
                          (std::is_same_v<Criterion, ClassCriterion> || rules_.min_bucket > 1);
  if (!exhaustive) set_keys(criterion);
  std::sort(levels_.begin(), levels_.end(), [](const Level& a, const Level& b) {
    return a.key < b.key || (a.key == b.key && a.code < b.code);
  });
  return exhaustive ? best_of_all(criterion) : best_prefix(criterion);
}

template <class Criterion>
double SubsetSearch::search(std::size_t lane, Criterion& criterion) {
  const std::uint32_t variable = tallies_.variable(lane);
  levels_ = tallies_.levels(lane, criterion);
  if (levels_.size() < 2) return kNoGain;
  if (rules_.missing_values == MissingValues::kLearnSide || !coded_.coding(variable).has_missing) {
    return search_levels(variable, criterion);
  }
  Criterion present = leave_out_missing(levels_, criterion);
  return levels_.size() < 2 ? kNoGain : search_levels(variable, present);
}

template double SubsetSearch::search(std::size_t, VarianceCriterion&);
template double SubsetSearch::search(std::size_t, ClassCriterion&);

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
