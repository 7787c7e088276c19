#include "core/split/surrogates.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arboleda {
namespace {

// A surrogate must rest on this many cases: on each side of a threshold, or agreeing on a factor.
constexpr std::uint32_t kLeastCases = 2;
constexpr double kLeastAssociation = 1e-10;

SplitRules rules_for_sides(VectorPath path) {
  SplitRules rules;
  rules.n_classes = 2;
  rules.impurity = Impurity::kMisclassification;
  rules.min_bucket = kLeastCases;
  rules.missing_values = MissingValues::kLeaveOut;
  rules.must_gain = true;
  rules.vector_path = path;
  return rules;
}

}  // namespace

SurrogateSearch::SurrogateSearch(const CodedTable& coded, const SplitRules& split_rules,
                                 const SurrogateRules& rules)
    : coded_(coded),
      primary_rules_(split_rules),
      rules_(rules),
      side_rules_(rules_for_sides(split_rules.vector_path)),
      splitter_(coded, side_rules_) {}

std::vector<Surrogate> SurrogateSearch::search(const Question& primary, Cases cases,
                                               Span<const Side> sides, const Execution& execution) {
  placed_.clear();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (sides[i] == Side::kUnknown || cases[i].weight == 0) continue;
    placed_.push_back({cases[i].row, 1, cases[i].weight, static_cast<double>(sides[i])});
  }
  const Sample placed = totaller_.total(placed_);
  const Sent all{placed.classes[0].weight, placed.classes[1].weight};

  proposals_.clear();
  numeric_variables_.clear();
  for (std::uint32_t variable = 0; variable < coded_.table().n_columns(); ++variable) {
    if (variable == primary.variable && primary.projection() == nullptr) continue;
    // Standing in for another variable, a monotone one could move a prediction the wrong way.
    if (primary_rules_.direction(variable) != 0) continue;
    if (coded_.table().is_factor(variable)) {
      propose_subset(placed, variable, all);
    } else {
      numeric_variables_.push_back(variable);
    }
  }
  // Gains rank the variables as agreements do only if all are present in the same cases.
  const bool any_missing =
      std::any_of(numeric_variables_.begin(), numeric_variables_.end(),
                  [&](std::uint32_t variable) { return coded_.coding(variable).has_missing; });
  const std::size_t n_wanted = any_missing ? numeric_variables_.size() : rules_.max_surrogates;
  for (const Finding& finding : splitter_.search(placed, numeric_variables_, n_wanted, execution)) {
    const bool complete = finding.split.count == placed.totals.count;
    const Sent present =
        complete ? all : sent_where_present(placed, finding.split.question.variable);
    propose(finding, std::max(present.left, present.right) + finding.split.gain, present, all);
  }

  std::vector<Surrogate> surrogates;
  std::sort(proposals_.begin(), proposals_.end(), [](const Proposal& a, const Proposal& b) {
    return a.finding.split.question.variable < b.finding.split.question.variable;
  });
  while (surrogates.size() < rules_.max_surrogates && !proposals_.empty()) {
    const auto best = std::max_element(
        proposals_.begin(), proposals_.end(),
        [](const Proposal& a, const Proposal& b) { return exceeds(b.agreement, a.agreement); });
    surrogates.push_back(complete(*best, placed, cases));
    proposals_.erase(best);
  }
  return surrogates;
}

void SurrogateSearch::propose(Finding finding, double agreeing, const Sent& present,
                              const Sent& all) {
  const Sent& judged = rules_.judge_where_present ? present : all;
  const double total = judged.left + judged.right;
  const double majority = std::max(judged.left, judged.right);
  if (agreeing - majority <= kLeastAssociation * total || majority == total) return;
  proposals_.push_back({std::move(finding), std::min(agreeing / total, 1.0),
                        std::min((agreeing - majority) / (total - majority), 1.0)});
}

// Each level goes where most of its weight went, and a tied one with the majority.
void SurrogateSearch::propose_subset(const Sample& placed, std::uint32_t variable,
                                     const Sent& all) {
  const CodeColumn column = coded_.column(variable);
  const Span<Sent> by_level = scratch(sent_by_level_, coded_.coding(variable).largest + 1);
  std::vector<Code> levels;
  Sent present;
  for (const Case& one : placed.cases) {
    const Code level = column[one.row];
    if (level == kMissingCode) continue;
    if (by_level[level].left + by_level[level].right == 0) levels.push_back(level);
    by_level[level].add(one);
    present.add(one);
  }
  std::sort(levels.begin(), levels.end());
  Subset subset;
  double agreeing = 0;
  for (const Code level : levels) {
    const Sent sent = std::exchange(by_level[level], Sent{});
    const bool tied = !exceeds(sent.left, sent.right) && !exceeds(sent.right, sent.left);
    const Sent& deciding = tied ? present : sent;
    (exceeds(deciding.left, deciding.right) ? subset.left : subset.right).push_back(level);
    agreeing += std::max(sent.left, sent.right);
  }
  // With a level on each side, two cases agree.
  if (subset.left.empty() || subset.right.empty()) return;
  Finding finding;
  finding.split.question = {variable, false, 0, std::make_shared<const Shape>(std::move(subset))};
  propose(std::move(finding), agreeing, present, all);
}

SurrogateSearch::Sent SurrogateSearch::sent_where_present(const Sample& placed,
                                                          std::uint32_t variable) const {
  const CodeColumn column = coded_.column(variable);
  Sent sent;
  for (const Case& one : placed.cases) {
    if (column[one.row] != kMissingCode) sent.add(one);
  }
  return sent;
}

Surrogate SurrogateSearch::complete(const Proposal& proposal, const Sample& placed, Cases cases) {
  Surrogate surrogate{proposal.finding.split.question, proposal.agreement, proposal.association, 0};
  Question& question = surrogate.question;
  if (question.subset() != nullptr) return surrogate;

  const Span<Side> sides = scratch(sides_, placed.cases.size());
  question = splitter_.resolve(proposal.finding, placed.cases, sides).question;
  double balance = 0;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i] == Side::kUnknown) continue;
    const Case& one = placed.cases[i];
    balance += one.weight * (1 - 2 * std::abs(static_cast<double>(sides[i]) - one.response));
  }
  question.reversed = balance < 0;
  if (placed.cases.size() == cases.size()) return surrogate;

  // The rows that will use the surrogate have values too. As in rpart, the cut lies before the
  // first of them, and not halfway to the next row that the primary split placed.
  const double* const values = coded_.table().columns[question.variable];
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (sides[i] == Side::kLeft) low = std::max(low, values[placed.cases[i].row]);
  }
  for (const Case& one : cases) {
    if (values[one.row] > low) high = std::min(high, values[one.row]);
  }
  question.cut = cut_between(low, high);
  return surrogate;
}

}  // namespace arboleda
