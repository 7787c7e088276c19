#include "core/split/histogram_search.h"

#include <algorithm>
#include <cstring>

#include "core/base/bits.h"
#include "core/split/agreement_criterion.h"
#include "core/split/class_criterion.h"
#include "core/split/variance_criterion.h"

namespace arboleda {
namespace {

// Finer bins take longer to sweep, and coarser ones leave more cases to sort.
constexpr std::size_t kCasesPerBin = 4;

// Cases are binned this many at a time, so that their bins stay in the nearest cache.
constexpr std::size_t kChunk = 64;

}  // namespace

template <class Vectors>
ARBOLEDA_INLINE inline void HistogramSearch::choose_bins(const Batch& batch, std::size_t width) {
  LaneCodes lowest, highest;
  for (std::size_t first = 0; first < batch.n_lanes; first += Vectors::kFloats) {
    typename Vectors::Ints low, high, codes;
    load(low, &batch.codes[0].at[first]);
    high = low;
    for (const LaneCodes& one : batch.codes) {
      load(codes, &one.at[first]);
      low = codes < low ? codes : low;
      high = codes > high ? codes : high;
    }
    store(&lowest.at[first], low);
    store(&highest.at[first], high);
  }
  const int bin_bits = std::clamp(bit_width(batch.cases.size() / kCasesPerBin), 4, kMaxBinBits);
  std::size_t n_quads = 0;
  for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
    const int shift = std::max(bit_width(highest.at[lane] - lowest.at[lane]) - bin_bits, 0);
    binning_.shift.at[lane] = static_cast<Code>(shift);
    binning_.origin.at[lane] = lowest.at[lane] - ((Code{1} << shift) - 1);
    binning_.n_bins.at[lane] = binning_.bin_of(highest.at[lane], lane) + 1;
    binning_.first_tally.at[lane] = static_cast<Code>(n_quads);
    n_quads += binning_.n_bins.at[lane] * width;
  }
  std::memset(scratch(tallies_, n_quads).data(), 0, n_quads * sizeof(Quad));
}

template <class Vectors, class Criterion>
ARBOLEDA_INLINE inline void HistogramSearch::fill(const Batch& batch, const Criterion& criterion) {
  const std::size_t n_lanes = batch.n_lanes;
  const auto tally_bytes = static_cast<Code>(criterion.width() * sizeof(Quad));
  char* const tallies = reinterpret_cast<char*>(tallies_.data());
  std::array<LaneCodes, kChunk> offsets;
  for (std::size_t begin = 0; begin < batch.cases.size(); begin += kChunk) {
    const Cases cases = batch.cases.subspan(begin, std::min(kChunk, batch.cases.size() - begin));
    for (std::size_t first = 0; first < n_lanes; first += Vectors::kFloats) {
      typename Vectors::Words origin, shift, start, words;
      load(origin, &binning_.origin.at[first]);
      load(shift, &binning_.shift.at[first]);
      load(start, &binning_.first_tally.at[first]);
      start *= static_cast<Code>(sizeof(Quad));
      for (std::size_t i = 0; i < cases.size(); ++i) {
        load(words, &batch.codes[begin + i].at[first]);
        words = ((words - origin) >> shift) * tally_bytes + start;
        store(&offsets[i].at[first], words);
      }
    }
    for (std::size_t i = 0; i < cases.size(); ++i) {
      typename Criterion::Item item{};
      criterion.describe(cases[i], item);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (lane == n_lanes) break;
        Criterion::add(reinterpret_cast<Quad*>(tallies + offsets[i].at[lane]), item);
      }
    }
  }
}

template <class Criterion>
ARBOLEDA_INLINE inline void HistogramSearch::sweep_bins(Batch& batch, std::size_t lane,
                                                        Criterion& criterion, double floor) {
  const Code shift = binning_.shift.at[lane];
  const Code n_bins = binning_.n_bins.at[lane];
  const Quad* tally = &tallies_[binning_.first_tally.at[lane]];
  typename Criterion::Sweep sweep(criterion, batch.directions[lane]);
  Cut best;
  promises_[lane].clear();
  for (Code bin = 0; bin < n_bins; ++bin, tally += criterion.width()) {
    if (shift > 0 && bin > 0) {
      const double bound = sweep.bound(tally, floor);
      if (bound < floor) {
        sweep.add(tally);
        continue;
      }
      if (tally->at[kCount] > 1) promises_[lane].push_back({bin, bound});
    }
    sweep.add(tally);
    const double gain = sweep.gain();
    if (gain < floor) continue;
    best.offer(gain, binning_.origin.at[lane] + ((bin + 1) << shift) - 1);
    floor = std::max(floor, tie_floor(best.gain));
  }
  batch.best[lane] = best;
}

Span<const Keyed> HistogramSearch::sort_promising_cases(const Batch& batch, std::size_t lane,
                                                        double floor) {
  std::array<std::uint8_t, kMaxBins> promising{};
  bool any = false;
  for (const Promise& promise : promises_[lane]) {
    if (promise.bound >= floor) any = (promising[promise.bin] = 1);
  }
  if (!any) return {};
  const Span<Keyed> found = scratch(promising_cases_, batch.cases.size());
  const Code origin = binning_.origin.at[lane];
  const Code shift = binning_.shift.at[lane];
  std::size_t n_found = 0;
  std::uint32_t position = 0;
  for (const LaneCodes& codes : batch.codes) {
    found[n_found].index = position++;
    n_found += promising[(codes.at[lane] - origin) >> shift];
  }
  const Span<Keyed> cases = found.subspan(0, n_found);
  for (Keyed& one : cases) one.key = batch.codes[one.index].at[lane];
  radix_sort(cases, sort_buffer_);
  return cases;
}

template <class Criterion>
ARBOLEDA_INLINE inline void HistogramSearch::refine(Batch& batch, std::size_t lane,
                                                    Criterion& criterion, double floor) {
  if (promises_[lane].empty()) return;
  const Span<const Keyed> sorted = sort_promising_cases(batch, lane, floor);
  const Quad* tallies = &tallies_[binning_.first_tally.at[lane]];
  typename Criterion::Sweep sweep(criterion, batch.directions[lane]);
  Cut best = batch.best[lane];
  Code next_bin = 0;
  for (std::size_t i = 0; i + 1 < sorted.size(); ++i) {
    const auto code = static_cast<Code>(sorted[i].key);
    const Code bin = binning_.bin_of(code, lane);
    for (; next_bin < bin; ++next_bin) sweep.add(tallies + next_bin * criterion.width());
    next_bin = bin + 1;
    sweep.add(batch.cases[sorted[i].index]);
    if (sorted[i + 1].key != code) best.offer(sweep.gain(), code);
  }
  batch.best[lane] = best;
}

template <class Criterion>
void HistogramSearch::search(Batch& batch, Criterion& criterion, VectorPath path) {
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    choose_bins<decltype(vectors)>(batch, criterion.width());
    fill<decltype(vectors)>(batch, criterion);
    double floor = batch.floor;
    const auto raise_floor = [&](std::size_t lane) {
      if (!batch.every_lane) floor = std::max(floor, tie_floor(batch.best[lane].gain));
    };
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      sweep_bins(batch, lane, criterion, floor);
      raise_floor(lane);
    }
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      refine(batch, lane, criterion, std::max(floor, tie_floor(batch.best[lane].gain)));
      raise_floor(lane);
    }
  });
}

// Missing values have the lowest code, and so the first bin to themselves.
template <class Criterion>
void HistogramSearch::search_present(Batch& batch, const Criterion& criterion, VectorPath path) {
  with_vectors(path, [&](auto vectors) ARBOLEDA_INLINE {
    const std::size_t width = criterion.width();
    choose_bins<decltype(vectors)>(batch, width);
    fill<decltype(vectors)>(batch, criterion);
    double floor = batch.floor;
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      Quad* const tallies = &tallies_[binning_.first_tally.at[lane]];
      const Code lowest = binning_.origin.at[lane] + (Code{1} << binning_.shift.at[lane]) - 1;
      if (lowest == kMissingCode) std::fill_n(tallies, width, Quad{});
      Criterion present = criterion;
      batch.n_present[lane] = present.narrow({tallies, binning_.n_bins.at[lane] * width});
      batch.best[lane] = Cut{};
      if (batch.n_present[lane] < 2) continue;
      sweep_bins(batch, lane, present, floor);
      refine(batch, lane, present, std::max(floor, tie_floor(batch.best[lane].gain)));
      if (!batch.every_lane) floor = std::max(floor, tie_floor(batch.best[lane].gain));
    }
  });
}

template void HistogramSearch::search_present(Batch&, const AgreementCriterion&, VectorPath);
template void HistogramSearch::search_present(Batch&, const VarianceCriterion&, VectorPath);
template void HistogramSearch::search_present(Batch&, const ClassCriterion&, VectorPath);
template void HistogramSearch::search(Batch&, VarianceCriterion&, VectorPath);
template void HistogramSearch::search(Batch&, ClassCriterion&, VectorPath);

}  // namespace arboleda
