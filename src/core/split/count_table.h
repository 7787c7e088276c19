#ifndef ARBOLEDA_CORE_SPLIT_COUNT_TABLE_H
#define ARBOLEDA_CORE_SPLIT_COUNT_TABLE_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/lanes.h"
#include "core/base/numbers.h"
#include "core/base/shuffles.h"
#include "core/base/simd.h"
#include "core/split/batch.h"
#include "core/split/binning.h"

namespace arboleda {

// The whole weight of each class in each bin and the bins before it: a row for each class, and a
// place for each bin of each lane.
//
// Lanes and rows stand end to end, so that one loop serves them all. Before each lane is a place
// that takes back the weight of the lane before, and so holds zero once the table is summed.
class CountTable {
 public:
  using Count = std::int32_t;

  static Count weight_of(const Case& one) { return static_cast<Count>(one.weight); }

  template <class Vectors>
  ARBOLEDA_INLINE void fill(const Batch& batch, Span<const ClassTotal> classes,
                            const Binning& binning) {
    lay_out(batch, classes, binning);
    const LaneSet sparse = sparse_lanes(batch);
    for_each_bit(sparse, [&](std::size_t lane) ARBOLEDA_INLINE {
      tally_sparse<Vectors>(batch, lane, classes, binning);
    });
    if (sparse != batch.all_lanes()) tally<Vectors>(batch, batch.all_lanes() & ~sparse, binning);
    accumulate<Vectors>(classes.size());
  }

  // A multiple of any vector's width. The places after the last bin are as empty bins.
  std::size_t n_places() const { return n_places_; }
  // Of the class in this slot among those of fill(). The element before a row may be read.
  const Count* row(std::size_t slot) const { return &counts_[kMostLanes + slot * n_places_]; }

  std::size_t place(Code bin, std::size_t lane) const { return first_place_.at[lane] + bin; }
  std::size_t lane_at(std::size_t place) const {
    std::size_t lane = 0;
    for (std::size_t next = 1; next < kLanes; ++next) {
      lane += static_cast<std::size_t>(first_place_.at[next] <= place);
    }
    return lane;
  }

 private:
  // With fewer cases, looking for the uncommon ones saves nothing.
  static constexpr std::size_t kLeastSparseCases = 64;

  static LaneSet sparse_lanes(const Batch& batch) {
    if (batch.cases().size() < kLeastSparseCases) return 0;
    LaneSet lanes = 0;
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      lanes |= static_cast<LaneSet>(batch.codings[lane]->is_sparse) << lane;
    }
    return lanes;
  }

  void lay_out(const Batch& batch, Span<const ClassTotal> classes, const Binning& binning) {
    first_place_.at.fill(~Code{0});
    Code end = 0;
    for (std::size_t lane = 0; lane < batch.n_lanes; ++lane) {
      first_place_.at[lane] = end + 1;
      end += binning.n_bins.at[lane] + 1;
    }
    n_places_ = round_up(end, kMostLanes);
    const Span<Count> counts = scratch(counts_, kMostLanes + classes.size() * n_places_);
    std::memset(counts.data(), 0, counts.size() * sizeof(Count));
    Count* its_row = &counts[kMostLanes];
    Count before = 0;
    scratch(row_of_label_, classes[classes.size() - 1].label + 1);
    for (const ClassTotal& total : classes) {
      row_of_label_[total.label] = its_row;
      its_row[0] = -std::exchange(before, static_cast<Count>(total.weight));
      for (std::size_t lane = 1; lane < batch.n_lanes; ++lane) {
        its_row[first_place_.at[lane] - 1] = -before;
      }
      its_row += n_places_;
    }
  }

  template <class Vectors>
  ARBOLEDA_INLINE void tally(const Batch& batch, LaneSet lanes, const Binning& binning) {
    Count* const* const row_of_label = row_of_label_.data();
    Count* its_row = nullptr;
    Count weight = 0;
    const auto describe = [&](const Case& one) ARBOLEDA_INLINE {
      its_row = row_of_label[one.label()];
      weight = weight_of(one);
    };
    const auto add = [&](Code place) ARBOLEDA_INLINE { its_row[place] += weight; };
    binning.tally<Vectors>(batch, lanes, 1, first_place_, describe, add);
  }

  // All the weight starts in the pivot's bin, and only the cases with other codes are moved.
  template <class Vectors>
  ARBOLEDA_INLINE void tally_sparse(const Batch& batch, std::size_t lane,
                                    Span<const ClassTotal> classes, const Binning& binning) {
    const Span<const Code> codes = batch.codes(lane);
    const Code pivot = binning.pivot.at[lane];
    std::uint32_t* const others = scratch(others_, codes.size() + kMostLanes).data();
    std::size_t n_others = 0;
    typename Vectors::Words positions, some;
    number_lanes(positions, 0U);
    for (std::size_t i = 0; i < codes.size();
         i += Vectors::kFloats, positions += Vectors::kFloats) {
      load(some, &codes[i]);
      const typename Vectors::Ints differs = some != pivot;
      n_others += store_marked(others + n_others, positions, differs);
    }
    while (n_others > 0 && others[n_others - 1] >= codes.size()) --n_others;

    const std::size_t pivot_place = place(binning.pivot_bin.at[lane], lane);
    for (const ClassTotal& total : classes) {
      row_of_label_[total.label][pivot_place] = static_cast<Count>(total.weight);
    }
    for (const std::uint32_t position : Span<std::uint32_t>(others, n_others)) {
      const Case& one = batch.cases()[position];
      Count* const its_row = row_of_label_[one.label()];
      its_row[pivot_place] -= weight_of(one);
      its_row[place(binning.bin_of(codes[position], lane), lane)] += weight_of(one);
    }
  }

  template <class Vectors>
  ARBOLEDA_INLINE void accumulate(std::size_t n_rows) {
    typename Vectors::Ints carry{}, sums, total;
    Count* const first = &counts_[kMostLanes];
    for (Count *at = first, *end = first + n_rows * n_places_; at != end; at += Vectors::kFloats) {
      load(sums, at);
      add_up(sums, total);
      store(at, sums + carry);
      carry += total;
    }
  }

  std::vector<Count*> row_of_label_;
  LaneCodes first_place_{};
  std::size_t n_places_ = 0;
  Buffer<Count> counts_;
  Buffer<std::uint32_t> others_;
};

}  // namespace arboleda

#endif
