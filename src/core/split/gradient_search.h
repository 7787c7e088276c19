#ifndef ARBOLEDA_CORE_SPLIT_GRADIENT_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_GRADIENT_SEARCH_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/simd.h"
#include "core/split/binned_table.h"

namespace arboleda {

// A gradient and a curvature, rounded to integers and held in the high and low halves of one word.
// So a row costs one addition for each variable, and sums do not depend on their order.
using Derivatives = std::uint64_t;

inline std::int32_t gradient_in(Derivatives sum) { return static_cast<std::int32_t>(sum >> 32); }
inline std::int32_t curvature_in(Derivatives sum) { return static_cast<std::int32_t>(sum); }

// The sums of a node's rows, by group of variables, then bin, then variable. The same bin of a
// group fills a cache line, and is searched as a vector.
using GradientHistogram = Buffer<Derivatives>;

// Sends left the bins from `first` to `last`, and perhaps the missing values.
struct BinQuestion {
  std::uint32_t column;
  Bin first;
  Bin last;
  bool missing_left;

  // Of one bin, or of a vector of them.
  template <class Bytes, class Answer>
  ARBOLEDA_INLINE void ask(const Bytes& bins, Answer& goes_left) const {
    const Bin also = missing_left ? 0 : first;
    goes_left = ((bins >= first) & (bins <= last)) | (bins == also);
  }
};

struct BinSplit {
  BinQuestion question;
  Derivatives left_sum;
  double gain;  // in the units of the integers
};

// Finds the split that most lowers a second-order expansion of the loss (Chen and Guestrin 2016).
// A factor parts one level from the others, and missing values may go either way.
class GradientSearch {
 public:
  struct Limits {
    double penalty = 0;                             // added to each side's curvature
    std::array<std::int32_t, 2> least_curvature{};  // by side
    // By column, with room for whole groups: the left side's curvature must lie between these. A
    // column whose ceiling is zero is not searched.
    std::vector<std::int32_t> floors, ceilings;
  };

  // `directions` go by variable, as in SplitRules.
  GradientSearch(Span<const Bins> bins, Span<const int> directions, VectorPath path);

  std::size_t histogram_size() const { return size_; }

  // Adds some rows to the histogram, given the `derivatives` of all.
  void add_up(const BinnedTable& table, Span<const std::uint32_t> rows,
              const Derivatives* derivatives, GradientHistogram& histogram) const;

  // Adds one histogram to another, or with a sign of -1 takes it away.
  void add(GradientHistogram& histogram, const GradientHistogram& other, int sign) const;

  std::optional<BinSplit> best_split(const GradientHistogram& histogram, Derivatives total,
                                     const Limits& limits) const;

  static constexpr std::size_t kGroup = kCacheLine / sizeof(Derivatives);

 private:
  struct Group {
    std::size_t first_column;
    std::size_t offset;  // in a histogram
    std::size_t n_bins;
    bool has_missing = false;
    bool has_directions = false;
    std::array<std::int32_t, kGroup> accumulates{};  // all ones for a number, zero for a factor
    std::array<float, kGroup> directions{};
  };

  // By variable of a group: the greatest score, and twice its bin, plus 1 if bin 0 changes sides.
  struct Scan {
    std::array<float, kGroup> scores;
    std::array<std::int32_t, kGroup> places;
  };

  // Where a column's first bin and its bin of zero lie in a histogram.
  struct Places {
    std::size_t first;
    std::size_t zero;
  };

  void add_up_sparse(const SparseLines<Bin>& table, Span<const std::uint32_t> rows,
                     const Derivatives* derivatives, Derivatives* cells) const;
  template <class Vectors>
  static void scan(const Group& group, const Derivatives* cells, Derivatives total,
                   const Limits& limits, Scan& found);
  BinSplit describe(const GradientHistogram& histogram, Derivatives total, std::uint32_t column,
                    std::int32_t place) const;

  Span<const Bins> bins_;
  VectorPath path_;
  std::vector<Group> groups_;
  std::vector<Places> places_;  // by column
  std::size_t size_ = 0;
};

}  // namespace arboleda

#endif
