#ifndef ARBOLEDA_CORE_SPLIT_SURROGATES_H
#define ARBOLEDA_CORE_SPLIT_SURROGATES_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/split/splitter.h"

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

// A surrogate is the split that best predicts another split's sides, so it is found by the same
// searches, with the side as the class and misclassification as the impurity.
class SurrogateSearch {
 public:
  SurrogateSearch(const CodedTable& coded, const SplitRules& split_rules,
                  const SurrogateRules& rules);
  SurrogateSearch(const SurrogateSearch&) = delete;
  SurrogateSearch& operator=(const SurrogateSearch&) = delete;

  // The surrogates that beat the majority rule for `primary`, which gave these sides; best first.
  std::vector<Surrogate> search(const Question& primary, Cases cases, Span<const Side> sides,
                                const Execution& execution);

 private:
  // The weight that the primary split sent each way.
  struct Sent {
    double left = 0;
    double right = 0;

    void add(const Case& one) { (one.response == 0 ? left : right) += one.weight; }
  };

  struct Proposal {
    Finding finding;
    double agreement;
    double association;
  };

  void propose(Finding finding, double agreeing, const Sent& present, const Sent& all);
  void propose_subset(const Sample& placed, std::uint32_t variable, const Sent& all);
  Sent sent_where_present(const Sample& placed, std::uint32_t variable) const;
  Surrogate complete(const Proposal& proposal, const Sample& placed, Cases cases);

  const CodedTable& coded_;
  const SplitRules& primary_rules_;
  SurrogateRules rules_;
  SplitRules side_rules_;
  Splitter splitter_;
  Totaller totaller_{2};
  std::vector<Case> placed_;
  std::vector<std::uint32_t> numeric_variables_;
  std::vector<Proposal> proposals_;
  std::vector<Side> sides_;
  std::vector<Sent> sent_by_level_;
};

}  // namespace arboleda

#endif
