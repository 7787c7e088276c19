#ifndef ARBOLEDA_CORE_SPLIT_SUBSET_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_SUBSET_SEARCH_H

#include <cstddef>
#include <cstdint>

#include "core/base/random.h"
#include "core/data/coded_table.h"
#include "core/outcome/outcome.h"
#include "core/split/level_tallies.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"

namespace arboleda {

// The search for the best way to part a factor's levels, in time that follows the levels present
// at the node. Missing values count as one more level, or are left out, as the rules say.
//
// For numbers and two classes, the best subset is a prefix of the levels ordered by their mean
// (Breiman et al. 1984, section 9.4). With more classes, all subsets of a few levels are tried,
// and many are put in an order that the criterion gives.
class SubsetSearch {
 public:
  SubsetSearch(const CodedTable& coded, const SplitRules& rules, Crew& crew)
      : coded_(coded), rules_(rules), tallies_(coded, crew, rules.vector_path) {}

  // Turns to these cases, with a factor in each lane. The cases must last until the next call.
  void tally(Cases cases, Span<const std::uint32_t> variables, AnyCriterion criterion);

  // The gain of a lane's best subset or, under random cuts, of one that is drawn; or kNoGain.
  double search(std::size_t lane, AnyCriterion criterion, Random& random);

  // The size of the sample on which the last search scored its subsets.
  std::uint32_t count() const;

  // The subset that the last search found, and the side it gave to missing values.
  Subset subset() const;
  Side missing_side() const;

 private:
  template <class Criterion>
  double search_levels(std::uint32_t variable, Criterion& criterion, Random& random);
  template <class Criterion>
  double best_prefix(Criterion& criterion);
  template <class Criterion>
  double best_of_all(Criterion& criterion);
  template <class Criterion>
  double draw_subset(Criterion& criterion, Random& random);

  const CodedTable& coded_;
  const SplitRules& rules_;
  LevelTallies tallies_;
  Span<Level> levels_;
};

}  // namespace arboleda

#endif
