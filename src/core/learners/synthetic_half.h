#ifndef ARBOLEDA_CORE_LEARNERS_SYNTHETIC_HALF_H
#define ARBOLEDA_CORE_LEARNERS_SYNTHETIC_HALF_H

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/coded_table.h"
#include "core/outcome/cases.h"

namespace arboleda {

// One thread's copy of an unsupervised forest's table. The first half of its rows are real. Each
// cell of the second half is drawn from the real cells of its column, so that half has the same
// margins and no dependence. A cell is copied with its code, so no tree ranks a column again.
class SyntheticHalf {
 public:
  explicit SyntheticHalf(const Table& table);
  SyntheticHalf(const SyntheticHalf&) = delete;
  SyntheticHalf& operator=(const SyntheticHalf&) = delete;

  const CodedTable& coded() const { return coded_; }

  // Draws anew the synthetic rows among a tree's cases, which are in order of row.
  void redraw(Span<const Case> cases, Random& random);

 private:
  OwnedTable values_;
  Table table_;
  CodedTable coded_;
};

}  // namespace arboleda

#endif
