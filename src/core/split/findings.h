#ifndef ARBOLEDA_CORE_SPLIT_FINDINGS_H
#define ARBOLEDA_CORE_SPLIT_FINDINGS_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/span.h"
#include "core/split/question.h"
#include "core/split/resolver.h"
#include "core/split/split_rules.h"

namespace arboleda {

struct Candidate {
  std::uint32_t rank;
  std::uint32_t variable;                          // of a projection, its first
  const std::shared_ptr<const Shape>* projection;  // null for a variable
};

// The best splits that the searches of one node have found so far.
class Findings {
 public:
  explicit Findings(const SplitRules& rules) : rules_(rules) {}

  void reset(std::size_t n_wanted) {
    n_wanted_ = n_wanted;
    findings_.clear();
  }

  // Of the sample that is searched next: a gain that is too small a part of it is rounding.
  void set_impurity(double impurity) {
    least_gain_ = rules_.must_gain ? impurity * kNegligibleGain : 0;
  }

  // Whether a split can be of interest though another candidate's gains more.
  bool wants_runners_up() const { return n_wanted_ > 1 || !rules_.costs.empty(); }

  // A split that gains less than this is of no interest.
  double floor();

  // A finding to fill in, or null if a split with this gain is not wanted.
  Finding* admit(const Candidate& candidate, double gain, std::uint32_t count);

  // As many as are wanted, best first.
  Span<const Finding> best() {
    if (findings_.size() > 1) put_best_first();
    return findings_;
  }

 private:
  static constexpr double kNegligibleGain = 1e-10;

  void put_best_first();

  const SplitRules& rules_;
  std::size_t n_wanted_ = 1;
  double least_gain_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace arboleda

#endif
