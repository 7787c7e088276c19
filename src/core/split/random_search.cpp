#include "core/split/random_search.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <variant>

#include "core/base/numbers.h"
#include "core/split/batch.h"

namespace arboleda {
namespace {

// It has no value on its left, and so can only part the missing values from all the others.
constexpr double kNoCut = -kInfinity;

double count_in(const Quad* tally) { return tally->at[kCount]; }

template <class Criterion>
double gain_of(Criterion& criterion, int direction, std::initializer_list<const Quad*> left) {
  typename Criterion::Sweep sweep(criterion, direction);
  for (const Quad* tally : left) sweep.add(tally);
  return sweep.gain();
}

}  // namespace

RandomSearch::Range RandomSearch::gather(Cases cases, const Candidate& candidate) {
  const auto gather_by = [&, values = scratch(values_, cases.size())](const auto& value_of) {
    Range range{kInfinity, -kInfinity};
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const double value = values[i] = value_of(cases[i].row);
      range = {std::min(range.low, value), std::max(range.high, value)};  // NaN changes neither
    }
    return range;
  };
  if (candidate.projection == nullptr) {
    const double* const column = table_.columns[candidate.variable];
    return gather_by([=](std::uint32_t row) { return column[row]; });
  }
  const auto& projection = std::get<Projection>(**candidate.projection);
  return gather_by([&](std::uint32_t row) { return projection.of(table_, row); });
}

// No draw is uniform up to an infinite value, so such values are cut off first.
double RandomSearch::draw_in(Range range, Random& random) const {
  constexpr double kLongestRounding = 1e-3;
  const auto is_open = [=](double cut) { return range.low < cut && cut <= range.high; };
  const double share = random.uniform();
  const double cut = share * range.low + (1 - share) * range.high;
  if (!is_open(cut)) return cut_between(range.low, range.high);
  if (!rules_.short_cuts || std::abs(cut) > std::numeric_limits<float>::max()) return cut;
  const double rounded = static_cast<float>(cut);
  const bool is_near = std::abs(rounded - cut) < kLongestRounding * (range.high - range.low);
  return is_near && is_open(rounded) ? rounded : cut;
}

// The greatest value on the left of the cut, and the least on its right.
RandomSearch::Range RandomSearch::values_around(double cut, Cases cases) const {
  Range around{-kInfinity, kInfinity};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (values_[i] < cut) around.low = std::max(around.low, values_[i]);
    if (values_[i] >= cut) around.high = std::min(around.high, values_[i]);
  }
  return around;
}

template <class Criterion>
RandomSearch::Tallies RandomSearch::tally(const Criterion& criterion, Cases cases, double cut) {
  const std::size_t width = criterion.width();
  Quad* const first = scratch(tallies_, 3 * width).data();
  std::fill_n(first, 3 * width, Quad{});
  const double* const values = values_.data();
  with_vectors(rules_.vector_path, [&](auto /*vectors*/) ARBOLEDA_INLINE {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      typename Criterion::Item item{};
      criterion.describe(cases[i], item);
      const std::size_t side = static_cast<std::size_t>(!(values[i] < cut)) +
                               static_cast<std::size_t>(std::isnan(values[i]));
      Criterion::add(first + side * width, item);
    }
  });
  return {first, first + width, first + 2 * width};
}

// A cut that leaves one side too small rules out all those beyond it, and the draw is made again
// among the rest. So the cut that is kept is uniform among those that the rules allow.
template <class Criterion>
void RandomSearch::try_candidate(Criterion& criterion, Cases cases, const Candidate& candidate,
                                 Random& random) {
  const bool places_missing = rules_.missing_values == MissingValues::kLearnSide;
  for (Range range = gather(cases, candidate); range.low < range.high;) {
    const double cut = draw_in(range, random);
    const Tallies tallies = tally(criterion, cases, cut);
    const double least = rules_.least_side.count - (places_missing ? count_in(tallies.missing) : 0);
    if (count_in(tallies.left) < least) {
      range.low = values_around(cut, cases).high;
    } else if (count_in(tallies.right) < least) {
      range.high = values_around(cut, cases).low;
    } else {
      return offer(criterion, candidate, cut, tallies);
    }
  }
  if (places_missing) offer(criterion, candidate, kNoCut, tally(criterion, cases, kNoCut));
}

template <class Criterion>
void RandomSearch::offer(Criterion& criterion, const Candidate& candidate, double cut,
                         const Tallies& tallies) {
  const auto [left, right, missing] = tallies;
  const int direction = rules_.direction(candidate.variable);
  auto count = static_cast<std::uint32_t>(count_in(left) + count_in(right) + count_in(missing));
  struct {
    double gain;
    double cut;
    Side missing;
  } best{kNoGain, cut, Side::kUnknown};
  const auto consider = [&](const decltype(best)& other) {
    if (exceeds(other.gain, best.gain)) best = other;
  };
  if (count_in(missing) == 0) {
    best.gain = gain_of(criterion, direction, {left});
  } else if (rules_.missing_values == MissingValues::kLeaveOut) {
    Criterion present = criterion;
    count = present.narrow({left, 2 * criterion.width()});
    best.gain = gain_of(present, direction, {left});
  } else {
    consider({gain_of(criterion, 0, {missing}), kNoCut, Side::kLeft});
    consider({gain_of(criterion, direction, {left, missing}), cut, Side::kLeft});
    consider({gain_of(criterion, direction, {left}), cut, Side::kRight});
  }
  if (Finding* finding = findings_.admit(candidate, best.gain, count)) {
    finding->split.question.cut = best.cut;
    finding->split.missing = best.missing;
    if (candidate.projection != nullptr) finding->split.question.shape = *candidate.projection;
  }
}

void RandomSearch::search(AnyCriterion criterion, Cases cases, Span<const Candidate> candidates,
                          Random& random, const Execution& execution) {
  with_criterion(criterion, [&](auto& own) {
    for (const Candidate& candidate : candidates) {
      if (cases.size() >= kCheckpointCases) execution.checkpoint();
      if (!table_.is_factor(candidate.variable)) try_candidate(own, cases, candidate, random);
    }
  });
}

}  // namespace arboleda
