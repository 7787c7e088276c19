#include "core/split/findings.h"

#include <algorithm>
#include <utility>

#include "core/outcome/criterion.h"

namespace arboleda {
namespace {

bool precedes(double gain, std::uint32_t rank, const Finding& other) {
  return exceeds(gain, other.split.gain) ||
         (rank < other.rank && gain >= tie_floor(other.split.gain));
}

}  // namespace

double Findings::floor() {
  if (!rules_.costs.empty() || findings_.size() < n_wanted_) return least_gain_;
  return std::max(least_gain_, tie_floor(best()[n_wanted_ - 1].split.gain));
}

Finding* Findings::admit(const Candidate& candidate, double gain, std::uint32_t count) {
  if (gain < least_gain_ || (rules_.must_gain && gain == 0)) return nullptr;
  if (!rules_.costs.empty()) {
    double cost = 0;
    const Question question{candidate.variable, false, 0,
                            candidate.projection ? *candidate.projection : nullptr};
    question.for_each_variable([&](std::uint32_t j) { cost = std::max(cost, rules_.costs[j]); });
    gain /= cost;
  }
  if (n_wanted_ == 1 && !findings_.empty()) {
    if (!precedes(gain, candidate.rank, findings_[0])) return nullptr;
    findings_.clear();
  }
  Finding& finding = findings_.emplace_back();
  finding.split.question.variable = candidate.variable;
  finding.split.gain = gain;
  finding.split.count = count;
  finding.rank = candidate.rank;
  return &finding;
}

// By selection, as ties within a tolerance are not an order that std::sort may be given.
void Findings::put_best_first() {
  const std::size_t n_kept = std::min(n_wanted_, findings_.size());
  for (std::size_t place = 0; place < n_kept; ++place) {
    std::size_t best = place;
    for (std::size_t i = place + 1; i < findings_.size(); ++i) {
      if (precedes(findings_[i].split.gain, findings_[i].rank, findings_[best])) best = i;
    }
    std::swap(findings_[place], findings_[best]);
  }
  findings_.resize(n_kept);
}

}  // namespace arboleda
