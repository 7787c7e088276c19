#include "core/split/histogram_search.h"

#include <algorithm>
#include <optional>
#include <type_traits>

#include "core/split/lane_sweep.h"

namespace arboleda {
namespace {

// Sorted cases lie anywhere, and are sent for this far ahead.
constexpr std::size_t kCasesAhead = 16;

static_assert(Crew::kMostHands <= kLanes, "each hand needs a shortlist");

template <class Criterion>
constexpr bool kSweepsInVectors = std::is_same_v<Criterion, VarianceCriterion>;

// A bin for each code needs no bounds and no sort, which is worth a long sweep if it is a quick
// one.
template <class Criterion>
std::size_t most_codes(const Batch& batch) {
  return kSweepsInVectors<Criterion> ? 3 * batch.cases().size() : 0;
}

// Two neighbouring sums of one bin, each for a vector of lanes.
template <class Doubles>
ARBOLEDA_INLINE inline void read_pair(Doubles& first, Doubles& second, const Quad* const* tallies,
                                      std::size_t bin, std::size_t at) {
  const auto pair = [&](std::size_t lane) ARBOLEDA_INLINE {
    BaselineVectors::Doubles sums;
    load(sums, reinterpret_cast<const double*>(&tallies[lane][bin]) + at);
    return sums;
  };
  const auto a = pair(0), b = pair(1);
  if constexpr (sizeof(Doubles) == sizeof(a)) {
    first = Doubles{a[0], b[0]};
    second = Doubles{a[1], b[1]};
  } else {
    const auto c = pair(2), d = pair(3);
    const Doubles ac{a[0], a[1], c[0], c[1]}, bd{b[0], b[1], d[0], d[1]};
    first = Doubles{ac[0], bd[0], ac[2], bd[2]};
    second = Doubles{ac[1], bd[1], ac[3], bd[3]};
  }
}

// The gain below which a lane's cuts are of no interest, given those found so far.
double floor_for(const Batch& batch, std::size_t lane) {
  double best = batch.best[lane].gain;
  for (std::size_t other = 0; other < batch.n_lanes && !batch.every_lane; ++other) {
    best = std::max(best, batch.best[other].gain);
  }
  return std::max(batch.floor, tie_floor(best));
}

}  // namespace

// Within a bin, the left sum s is greatest in magnitude once all residuals of one sign are in. The
// balance is concave, so least at an end. Near the edges of the node, where the balance vanishes,
// |s| is at most the lighter side's mass times the largest residual.
template <class Vectors, bool kConstrained, class CriterionOf>
ARBOLEDA_INLINE inline void HistogramSearch::sweep_lanes(Batch& batch, std::size_t first,
                                                         const CriterionOf& criterion_of) {
  using Doubles = typename Vectors::Doubles;
  const Binning& binning = histogram_.binning();
  std::array<const Quad*, Vectors::kDoubles> tallies;
  Doubles last{}, pivot{}, total{}, scale{}, largest_residual{}, least_balance{}, place{};
  Code n_bins = 0;
  Code any_shift = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Vectors::kDoubles; ++i) {
    const std::size_t lane = first + i;
    tallies[i] = histogram_.tallies(lane);
    last[i] = binning.n_bins.at[lane] - 1.0;
    pivot[i] = binning.pivot_bin.at[lane];
    total[i] = criterion_of(lane).mass();
    scale[i] = criterion_of(lane).scale();
    largest_residual[i] = criterion_of(lane).largest_residual();
    least_balance[i] = criterion_of(lane).least_balance();
    n_bins = std::max(n_bins, binning.n_bins.at[lane]);
    any_shift |= binning.shift.at[lane];
  }
  LaneSweep<Vectors, kConstrained> sweep(batch, first, criterion_of);
  const Doubles none = Doubles{} + kNoGain;
  Doubles greatest = none;
  Doubles mass, sum, count, absolute;
  const auto take_bin = [&](Code bin) ARBOLEDA_INLINE {
    read_pair(mass, sum, tallies.data(), bin, kMass);
    read_pair(count, absolute, tallies.data(), bin, kCount);
    sweep.mass += mass;
    sweep.sum += sum;
    sweep.count += count;
    sweep.offer(place, last);
  };
  for (Code bin = 0; bin < n_bins && any_shift == 0; ++bin, place += 1) take_bin(bin);
  for (Code bin = 0; bin < n_bins && any_shift != 0; ++bin, place += 1) {
    const Doubles mass_before = sweep.mass, sum_before = sweep.sum, before = sweep.balance();
    take_bin(bin);
    const Doubles middle = sum_before + sweep.sum, right = total - sweep.mass;
    const Doubles reach = ((middle > -middle ? middle : -middle) + absolute) / 2;
    Doubles balance = before < sweep.balance() ? before : sweep.balance();
    if constexpr (kConstrained) balance = balance > least_balance ? balance : least_balance;
    Doubles heavier = mass_before > right ? mass_before : right;
    heavier = heavier > total / 2 ? heavier : total / 2;
    const auto is_inside = reach * heavier < largest_residual * balance;
    Doubles bound =
        scale * reach * (is_inside ? reach : largest_residual) / (is_inside ? balance : heavier);
    const auto has_cuts = (count > 1) & (place != pivot) & (place <= last);
    bound = has_cuts ? bound : none;
    greatest = bound > greatest ? bound : greatest;
    store(&bounds_[bin].at[first], bound);
  }
  store(&greatest_bounds_.at[first], greatest);
  sweep.write_best(batch, first,
                   [&](Code bin, std::size_t lane) { return binning.last_code(bin, lane); });
}

template <class Criterion>
ARBOLEDA_INLINE inline void HistogramSearch::sweep_lane(Batch& batch, std::size_t lane,
                                                        Criterion& criterion) {
  const Binning& binning = histogram_.binning();
  const Quad* tally = histogram_.tallies(lane);
  typename Criterion::Sweep sweep(criterion, batch.directions[lane]);
  double floor = floor_for(batch, lane);
  double greatest = kNoGain;
  Cut best;
  for (Code bin = 0; bin < binning.n_bins.at[lane]; ++bin, tally += criterion.width()) {
    const bool has_cuts = binning.holds_many_codes(bin, lane);
    const double bound = bounds_[bin].at[lane] = has_cuts ? sweep.bound(tally) : kNoGain;
    greatest = std::max(greatest, bound);
    sweep.add(tally);
    if (has_cuts && bound < floor) continue;
    const double gain = sweep.gain();
    if (gain < floor) continue;
    best.offer(gain, binning.last_code(bin, lane));
    floor = std::max(floor, tie_floor(best.gain));
  }
  batch.best[lane] = best;
  greatest_bounds_.at[lane] = greatest;
}

// The cases of the bins whose bound reaches the lane's floor.
Span<const Keyed> HistogramSearch::sort_promising(const Batch& batch, std::size_t lane,
                                                  Shortlist& shortlist, VectorPath path) const {
  const double floor = floor_for(batch, lane);
  Span<const Keyed> sorted;
  if (histogram_.binning().shift.at[lane] == 0 || greatest_bounds_.at[lane] < floor) return sorted;
  const Bounds* const bounds = bounds_.data();
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    sorted = shortlist.take<decltype(vectors)>(
        batch, lane, histogram_.binning(), [=](Code bin) { return bounds[bin].at[lane] >= floor; });
  });
  return sorted;
}

// The floor may have risen since the cases were sorted. Bins that no longer reach it are added
// whole, so that the sums round as if they had never been sorted.
template <class Criterion>
void HistogramSearch::refine(Batch& batch, std::size_t lane, Criterion& criterion,
                             Span<const Keyed> sorted, VectorPath path) {
  if (sorted.empty()) return;
  with_vectors(path, [&](auto /*vectors*/) ARBOLEDA_INLINE {
    const double floor = floor_for(batch, lane);
    const auto bin_at = [&](std::size_t i) {
      return histogram_.binning().bin_of(static_cast<Code>(sorted[i].key), lane);
    };
    const auto is_passed = [&](Code bin) { return bounds_[bin].at[lane] < floor; };
    std::size_t size = sorted.size();
    while (size > 0 && is_passed(bin_at(size - 1))) --size;

    const Cases cases = batch.cases();
    const Quad* tallies = histogram_.tallies(lane);
    typename Criterion::Sweep sweep(criterion, batch.directions[lane]);
    Cut best = batch.best[lane];
    Code next_bin = 0;
    for (std::size_t i = 0; i + 1 < size; ++i) {
      const Code bin = bin_at(i);
      if (is_passed(bin)) continue;
      __builtin_prefetch(&cases[sorted[std::min(i + kCasesAhead, size - 1)].index].weight);
      for (; next_bin < bin; ++next_bin) sweep.add(tallies + next_bin * criterion.width());
      next_bin = bin + 1;
      sweep.add(cases[sorted[i].index]);
      const auto code = static_cast<Code>(sorted[i].key);
      if (sorted[i + 1].key != code) best.offer(sweep.gain(), code);
    }
    batch.best[lane] = best;
  });
}

// Unless every lane is wanted, a lane's floor waits for the lanes before it, and only the sorting
// can be shared.
template <class CriterionOf>
void HistogramSearch::refine_together(Batch& batch, const CriterionOf& criterion_of,
                                      VectorPath path) {
  std::array<Span<const Keyed>, kLanes> sorted;
  batch.crew().deal(batch.cases().size(), batch.n_lanes, [&](std::size_t lane, std::size_t hand) {
    sorted[lane] = sort_promising(batch, lane, shortlists_[batch.every_lane ? hand : lane], path);
    if (!batch.every_lane) return;
    auto own = criterion_of(lane);  // as a sweep may write to it
    refine(batch, lane, own, sorted[lane], path);
  });
  for (std::size_t lane = 0; lane < batch.n_lanes && !batch.every_lane; ++lane) {
    refine(batch, lane, criterion_of(lane), sorted[lane], path);
  }
}

template <class CriterionOf>
void HistogramSearch::find_cuts(Batch& batch, const CriterionOf& criterion_of, VectorPath path) {
  using Criterion = std::decay_t<decltype(criterion_of(0))>;
  with_vectors(path, [&]([[maybe_unused]] auto vectors) ARBOLEDA_INLINE {
    if constexpr (kSweepsInVectors<Criterion>) {
      const auto sweep = [&](std::size_t first, auto is_constrained) ARBOLEDA_INLINE {
        sweep_lanes<decltype(vectors), is_constrained>(batch, first, criterion_of);
      };
      for_each_lane_vector<decltype(vectors)>(batch, criterion_of(0), sweep);
    } else {
      batch.best = {};
      for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
        sweep_lane(batch, lane, criterion_of(lane));
      }
    }
  });
  if (batch.is_shared()) return refine_together(batch, criterion_of, path);
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    if (histogram_.binning().shift.at[lane] == 0) continue;
    refine(batch, lane, criterion_of(lane), sort_promising(batch, lane, shortlists_[0], path),
           path);
  }
}

void HistogramSearch::search(Batch& batch, AnyCriterion criterion, VectorPath path) {
  with_criterion(criterion, [&](auto& own) {
    using Criterion = std::decay_t<decltype(own)>;
    histogram_.fill(batch, own, most_codes<Criterion>(batch), path);
    find_cuts(
        batch, [&](std::size_t) -> Criterion& { return own; }, path);
  });
}

template <class Criterion>
void HistogramSearch::search_present_with(Batch& batch, const Criterion& criterion,
                                          VectorPath path) {
  histogram_.fill(batch, criterion, most_codes<Criterion>(batch), path);
  const Binning& binning = histogram_.binning();
  std::array<std::optional<Criterion>, kLanes> present;
  with_vectors(path, [&](auto /*vectors*/) ARBOLEDA_INLINE {
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      const Span<Quad> tallies(histogram_.tallies(lane),
                               binning.n_bins.at[lane] * criterion.width());
      if (binning.pivot.at[lane] == kMissingCode) {
        std::fill_n(tallies.begin(), criterion.width(), Quad{});
      }
      batch.n_present[lane] = present[lane].emplace(criterion).narrow(tallies);
      if (batch.n_present[lane] < 2) histogram_.empty_lane(lane);
    }
  });
  const auto criterion_of = [&](std::size_t lane) -> Criterion& {
    return *present[std::min(lane, batch.n_lanes - 1)];
  };
  find_cuts(batch, criterion_of, path);
}

void HistogramSearch::search_present(Batch& batch, AnyCriterion criterion, VectorPath path) {
  with_criterion(criterion, [&](const auto& own) { search_present_with(batch, own, path); });
}

void HistogramSearch::search_present(Batch& batch, const AgreementCriterion& criterion,
                                     VectorPath path) {
  search_present_with(batch, criterion, path);
}

}  // namespace arboleda
