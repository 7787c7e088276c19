#ifndef ARBOLEDA_CORE_SPLIT_RESOLVER_H
#define ARBOLEDA_CORE_SPLIT_RESOLVER_H

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/data/coded_table.h"
#include "core/split/cases.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"

namespace arboleda {

// A candidate's best split. A plain threshold is still a code, and has no `cut` until resolved.
struct Finding {
  Split split;
  Code code = 0;
  std::uint32_t rank = 0;  // the candidate's place in the search: the earlier wins a tie
};

// The rows on either side of a threshold, with the codes nearest to it.
class Neighbours {
 public:
  explicit Neighbours(Code cut) : last_left_(key(cut, std::numeric_limits<std::uint32_t>::max())) {}

  // A difference with the wrong sign wraps around to a huge one, so neither minimum needs a branch.
  void see(Code code, std::uint32_t row) {
    const std::uint64_t distance = last_left_ - key(code, row);
    below_ = std::min(below_, distance);
    above_ = std::max(above_, distance);
  }
  std::uint32_t left_row() const { return static_cast<std::uint32_t>(last_left_ - below_); }
  std::uint32_t right_row() const { return static_cast<std::uint32_t>(last_left_ - above_); }

 private:
  static std::uint64_t key(Code code, std::uint32_t row) { return std::uint64_t{code} << 32 | row; }

  std::uint64_t last_left_;
  std::uint64_t below_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t above_ = 0;
};

// Turns a finding, which is in codes, into a question on values and a side for each case.
class Resolver {
 public:
  Resolver(const CodedTable& coded, const SplitRules& rules) : coded_(coded), rules_(rules) {}

  Split resolve(const Finding& finding, Cases cases, Span<Side> sides);

  // The two halves of resolve(), for a plain threshold and cases that all have weight. The values
  // that the cut needs are seldom in cache, so it pays to find many cuts together. `codes`, if not
  // null, holds the cases' codes at intervals of kLanes.
  Neighbours place(const Finding& finding, Cases cases, const Code* codes, Span<Side> sides) const;
  double cut_between_rows(std::uint32_t variable, const Neighbours& rows) const;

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
