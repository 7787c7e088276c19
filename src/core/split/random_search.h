#ifndef ARBOLEDA_CORE_SPLIT_RANDOM_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_RANDOM_SEARCH_H

#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/table.h"
#include "core/outcome/outcome.h"
#include "core/split/findings.h"
#include "core/split/split_rules.h"

namespace arboleda {

// The cuts of extremely randomised trees (Geurts, Ernst and Wehenkel 2006). Each candidate gets
// one, uniform over the part of its range at the node that leaves both sides their least size.
// Only the side for missing values is searched for.
class RandomSearch {
 public:
  RandomSearch(const Table& table, const SplitRules& rules, Findings& findings)
      : table_(table), rules_(rules), findings_(findings) {}

  // Offers the findings a cut, as a value and not a code, for each candidate but the factors.
  void search(AnyCriterion criterion, Cases cases, Span<const Candidate> candidates, Random& random,
              const Execution& execution);

 private:
  // Cuts above `low` and up to `high` are open.
  struct Range {
    double low;
    double high;
  };

  struct Tallies {
    Quad* left;
    Quad* right;
    Quad* missing;
  };

  Range gather(Cases cases, const Candidate& candidate);
  double draw_in(Range range, Random& random) const;
  Range values_around(double cut, Cases cases) const;
  template <class Criterion>
  Tallies tally(const Criterion& criterion, Cases cases, double cut);
  template <class Criterion>
  void try_candidate(Criterion& criterion, Cases cases, const Candidate& candidate, Random& random);
  template <class Criterion>
  void offer(Criterion& criterion, const Candidate& candidate, double cut, const Tallies& tallies);

  const Table& table_;
  const SplitRules& rules_;
  Findings& findings_;
  std::vector<double> values_;  // of one candidate, by case
  std::vector<Quad> tallies_;
};

}  // namespace arboleda

#endif
