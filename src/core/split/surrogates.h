#ifndef ARBOLEDA_CORE_SPLIT_SURROGATES_H
#define ARBOLEDA_CORE_SPLIT_SURROGATES_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/split/agreement_criterion.h"
#include "core/split/histogram_search.h"
#include "core/split/level_tallies.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"

namespace arboleda {

// A question that stands in for a split when a row cannot answer the split's own (Breiman et al.
// 1984, section 5.3).
struct Surrogate {
  Question question;
  double agreement = 0;     // the share of weight that it sends where the split does
  double association = 0;   // the share of the majority rule's mistakes that it avoids
  std::uint32_t count = 0;  // the rows that it placed in fitting
};

struct SurrogateRules {
  std::size_t max_surrogates = 0;
  // Whether a surrogate is judged only on the cases that have its variable, or is also held to
  // disagree on those that lack it.
  bool judge_where_present = false;
};

// A surrogate is the question that best predicts a split's sides, so thresholds are found by the
// search that finds splits, under a criterion of their own. One search serves one crew.
class SurrogateSearch {
 public:
  SurrogateSearch(const CodedTable& coded, const SplitRules& split_rules,
                  const SurrogateRules& rules, Crew& crew)
      : coded_(coded),
        split_rules_(split_rules),
        rules_(rules),
        level_tallies_(coded, crew, split_rules.vector_path),
        batch_(crew) {}

  // The surrogates that beat the majority rule for `primary`, which gave these sides; best first.
  std::vector<Surrogate> search(const Question& primary, Cases cases, Span<const Side> sides,
                                const Execution& execution);

 private:
  struct Proposal {
    Surrogate surrogate;
    Code cut = 0;  // of a threshold, until it is resolved
  };

  Span<const std::uint32_t> list_candidates(const Question& primary, bool factors);
  Quad take_votes(Cases cases, Span<const Side> sides);
  void propose(Proposal proposal);
  void propose_thresholds(Span<const std::uint32_t> variables, const AgreementCriterion& criterion);
  void propose_subsets(Span<const std::uint32_t> variables, const AgreementCriterion& criterion);
  void resolve_thresholds(Cases cases, const AgreementCriterion& criterion);
  void resolve(Proposal& proposal, Span<const Code> codes, Cases cases,
               const AgreementCriterion& all) const;

  const CodedTable& coded_;
  const SplitRules& split_rules_;
  SurrogateRules rules_;
  LevelTallies level_tallies_;
  HistogramSearch histogram_search_;
  Batch batch_;
  std::vector<std::uint32_t> candidates_;
  Buffer<Case> votes_;
  std::vector<Proposal> proposals_;
};

}  // namespace arboleda

#endif
