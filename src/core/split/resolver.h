#ifndef ARBOLEDA_CORE_SPLIT_RESOLVER_H
#define ARBOLEDA_CORE_SPLIT_RESOLVER_H

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/data/coded_table.h"
#include "core/outcome/cases.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"

namespace arboleda {

// A candidate's best split. A plain threshold that was searched for, and not drawn, is still a
// code, and has no `cut` until resolved.
struct Finding {
  Split split;
  Code code = 0;
  std::uint32_t rank = 0;  // the candidate's place in the search: the earlier wins a tie
};

// A threshold on codes. It tells each case's side, and keeps the rows nearest to it on either.
class Threshold {
 public:
  // Missing values go left unless they are told to go right.
  explicit Threshold(Code cut, Side missing = Side::kLeft)
      : wrap_(static_cast<Code>(missing == Side::kRight)),
        last_left_(key(cut, ~std::uint32_t{0})) {}

  // A difference with the wrong sign wraps around to a huge one, so nothing here needs a branch.
  void see(Code code, std::uint32_t row) {
    below_ = std::min(below_, last_left_ - key(code, row));
    above_ = std::max(above_, last_left_ - key(code, row));
  }
  Side place(Code code, std::uint32_t row) {
    see(code, row);
    return static_cast<Side>(key(code, row) > last_left_);
  }
  // Takes in what a copy of it has seen.
  void join(const Threshold& other) {
    below_ = std::min(below_, other.below_);
    above_ = std::max(above_, other.above_);
  }
  std::uint32_t left_row() const { return static_cast<std::uint32_t>(last_left_ - below_); }
  std::uint32_t right_row() const { return static_cast<std::uint32_t>(last_left_ - above_); }

 private:
  std::uint64_t key(Code code, std::uint32_t row) const {
    return std::uint64_t{code - wrap_} << 32 | row;
  }

  Code wrap_;  // one turns the missing code from the lowest into the highest
  std::uint64_t last_left_;
  std::uint64_t below_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t above_ = 0;
};

// Sends for the code that a loop over the cases will need some turns after turn `i`.
ARBOLEDA_INLINE inline void prefetch_ahead(const CodeColumn& column, Cases cases, std::size_t i) {
  constexpr std::size_t kAhead = 32;
  if (i + kAhead < cases.size()) {
    __builtin_prefetch(column.first + cases[i + kAhead].row * column.stride);
  }
}

// Turns a finding, which is in codes, into a question on values and a side for each case.
class Resolver {
 public:
  Resolver(const CodedTable& coded, const SplitRules& rules) : coded_(coded), rules_(rules) {}

  Split resolve(const Finding& finding, Cases cases, Span<Side> sides);

  // For a threshold that has seen its cases. The values that the cut needs are seldom in cache, so
  // it pays to send for them first and find the cut later.
  double cut_of(std::uint32_t variable, const Threshold& threshold) const;
  // Inlined, or GCC drops the call as having no effect.
  ARBOLEDA_INLINE void prefetch(std::uint32_t variable, const Threshold& threshold) const {
    __builtin_prefetch(&coded_.table().at(threshold.left_row(), variable));
    __builtin_prefetch(&coded_.table().at(threshold.right_row(), variable));
  }

  // With no value on the left, the split parts the missing values from all the others.
  double cut_between_values(double low, double high) const;

 private:
  void place_levels(const Split& split, Cases cases, Span<Side> sides);

  const CodedTable& coded_;
  const SplitRules& rules_;
  std::vector<Side> side_of_level_;
};

}  // namespace arboleda

#endif
