#ifndef ARBOLEDA_CORE_SPLIT_SUBSET_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_SUBSET_SEARCH_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/coded_table.h"
#include "core/split/class_criterion.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"
#include "core/split/variance_criterion.h"

namespace arboleda {

// The search for the best way to part a factor's levels, in time that follows the levels present
// at the node. Missing values count as one more level.
//
// For numbers and two classes, the best subset is a prefix of the levels ordered by their mean
// (Breiman et al. 1984, section 9.4). With more classes, all subsets of a few levels are tried;
// many are ordered by the first principal component of their class shares (Coppersmith, Hong and
// Hosking 1999).
class SubsetSearch {
 public:
  SubsetSearch(const CodedTable& coded, const SplitRules& rules) : coded_(coded), rules_(rules) {}

  // The gain of the best subset, or kNoGain.
  template <class Criterion>
  double search(Cases cases, std::uint32_t variable, Criterion& criterion);

  // The subset that the last search found, and the side it gave to missing values.
  Subset subset() const;
  Side missing_side() const;

 private:
  struct Level {
    Code code;
    std::uint32_t tally;  // the index of its first Quad
    double key;
    Side side;
  };

  template <class Criterion>
  void tally_levels(Cases cases, std::uint32_t variable, const Criterion& criterion);
  void set_keys(const VarianceCriterion& criterion);
  void set_keys(const ClassCriterion& criterion);
  template <class Criterion>
  double best_prefix(Criterion& criterion);
  template <class Criterion>
  double best_of_all(Criterion& criterion);

  const CodedTable& coded_;
  const SplitRules& rules_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> tally_of_code_;
  std::vector<Quad> tallies_;
};

}  // namespace arboleda

#endif
