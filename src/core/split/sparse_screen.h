#ifndef ARBOLEDA_CORE_SPLIT_SPARSE_SCREEN_H
#define ARBOLEDA_CORE_SPLIT_SPARSE_SCREEN_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/radix_sort.h"
#include "core/data/coded_table.h"
#include "core/outcome/outcome.h"
#include "core/split/findings.h"
#include "core/split/split_rules.h"

namespace arboleda {

// Stands before the threshold search when the table is sparse. It scores a node's candidates from
// their cells that are not zero, and passes on the few that may hold the best cut. Only those are
// expanded, and the kernels choose among them as they would in the table's dense form.
class SparseScreen {
 public:
  SparseScreen(const CodedTable& coded, const SplitRules& rules);

  // The candidates must be variables, ranked by their places. The result lasts until the next call.
  Span<const Candidate> shortlist(AnyCriterion criterion, Cases cases,
                                  Span<const Candidate> candidates);

  // Writes the cases' codes of any of those candidates, with up to a vector more after them.
  void expand(const Candidate& candidate, Span<Code> codes) const;

 private:
  using Cells = Span<const Keyed>;

  struct Score {
    std::uint32_t rank;
    double gain;
  };

  void read_by_column(Cases cases, Span<const Candidate> candidates);
  void read_by_row(Cases cases, Span<const Candidate> candidates);
  template <class Criterion>
  double best_gain(Criterion& criterion, Cases cases, std::uint32_t variable, Cells cells) const;

  const CodedTable& coded_;
  const SplitRules& rules_;
  // The node's cells, keyed and ordered by candidate and then by code, with their cases' places.
  Buffer<Keyed> cells_;
  Buffer<Keyed> spare_;
  std::size_t n_cells_ = 0;
  // By row: `first_place_` plus its place among the cases. Earlier nodes left smaller numbers.
  std::vector<std::uint64_t> place_of_row_;
  std::uint64_t first_place_ = 1;
  std::vector<std::uint32_t> rank_of_variable_;
  std::vector<Score> scores_;
  std::vector<Candidate> shortlist_;
};

}  // namespace arboleda

#endif
