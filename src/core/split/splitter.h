#ifndef ARBOLEDA_CORE_SPLIT_SPLITTER_H
#define ARBOLEDA_CORE_SPLIT_SPLITTER_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/coded_table.h"
#include "core/outcome/outcome.h"
#include "core/split/findings.h"
#include "core/split/random_search.h"
#include "core/split/resolver.h"
#include "core/split/split_rules.h"
#include "core/split/subset_search.h"
#include "core/split/threshold_search.h"

namespace arboleda {

// The one way in to the searches. It lists a node's candidates, and gives each to the search
// that suits it. One splitter serves one crew.
class Splitter {
 public:
  Splitter(const CodedTable& coded, const SplitRules& rules, const Outcome& outcome, Crew& crew);
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;

  // The best splits of at most `n_wanted` of these variables, best first. They last until the next
  // search. Cases may have no weight only under MissingValues::kLeaveOut. Hyperplanes and balls,
  // if the rules ask for them, are made of the `combinable` variables.
  Span<const Finding> search(const Sample& sample, Span<const std::uint32_t> variables,
                             std::size_t n_wanted, Random& random, const Execution& execution,
                             Span<const std::uint32_t> combinable = {});

  // The finding as a split of these cases, and the side on which it puts each of them.
  Split resolve(const Finding& finding, Cases cases, Span<Side> sides) {
    return resolver_.resolve(finding, cases, sides);
  }
  const Resolver& resolver() const { return resolver_; }
  const ThresholdSearch& threshold_search() const { return threshold_search_; }

 private:
  // Some of a sample's cases, with the memory that they need.
  struct Subsample {
    template <class Keep>
    Sample take(const Sample& sample, const Keep& keep);

    std::unique_ptr<Totaller> totaller;
    std::vector<Case> cases;
  };

  void list_candidates(const Sample& sample, Span<const std::uint32_t> variables,
                       Span<const std::uint32_t> combinable);
  void search_leaving_out_missing(const Sample& sample, Random& random, const Execution& execution);
  void search_sample(Sample sample, Span<const Candidate> candidates, Random& random,
                     const Execution& execution);
  void search_factors(AnyCriterion criterion, const Sample& sample,
                      Span<const Candidate> candidates, Random& random, const Execution& execution);

  const CodedTable& coded_;
  const SplitRules& rules_;
  const Outcome& outcome_;
  Resolver resolver_;
  Findings findings_;
  SubsetSearch subset_search_;
  ThresholdSearch threshold_search_;
  RandomSearch random_search_;

  std::vector<Candidate> candidates_;
  std::vector<std::shared_ptr<const Shape>> projections_;
  Subsample weighted_;
  Subsample present_;
};

}  // namespace arboleda

#endif
