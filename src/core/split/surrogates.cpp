#include "core/split/surrogates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "core/split/resolver.h"

namespace arboleda {
namespace {

constexpr std::size_t kLead = AgreementCriterion::kLead;

// Whether neither side has more weight, but for rounding.
bool is_tied(const Quad& tally) {
  return std::abs(tally.at[kLead]) <= tally.at[kMass] * kTieTolerance / 2;
}

// Each level goes where most of its weight went, and a tied one with the majority, or else right.
Subset by_majority(Span<const Level> levels, const Quad& total) {
  Subset subset;
  for (const Level& level : levels) {
    const Quad& deciding = is_tied(*level.tally) ? total : *level.tally;
    const bool goes_left = !is_tied(deciding) && deciding.at[kLead] > 0;
    (goes_left ? subset.left : subset.right).push_back(level.code);
  }
  std::sort(subset.left.begin(), subset.left.end());
  std::sort(subset.right.begin(), subset.right.end());
  return subset;
}

}  // namespace

std::vector<Surrogate> SurrogateSearch::search(const Question& primary, Cases cases,
                                               Span<const Side> sides, const Execution& execution) {
  const AgreementCriterion criterion(take_votes(cases, sides), rules_.judge_where_present);
  proposals_.clear();
  for (const bool on_factors : {true, false}) {
    const Span<const std::uint32_t> variables = list_candidates(primary, on_factors);
    for (std::size_t first = 0; first < variables.size(); first += kLanes) {
      if (cases.size() >= kCheckpointCases) execution.checkpoint();
      const auto lanes = variables.subspan(first, std::min(kLanes, variables.size() - first));
      on_factors ? propose_subsets(lanes, criterion) : propose_thresholds(lanes, criterion);
    }
  }

  resolve_thresholds(cases, criterion);
  std::vector<Surrogate> surrogates;
  for (Proposal& proposal : proposals_) surrogates.push_back(std::move(proposal.surrogate));
  return surrogates;
}

Span<const std::uint32_t> SurrogateSearch::list_candidates(const Question& primary, bool factors) {
  candidates_.clear();
  for (std::uint32_t variable = 0; variable < coded_.table().n_columns(); ++variable) {
    if (variable == primary.variable && primary.projection() == nullptr) continue;
    // Standing in for another variable, a monotone one could move a prediction the wrong way.
    if (split_rules_.direction(variable) != 0 || coded_.coding(variable).is_constant()) continue;
    if (coded_.table().is_factor(variable) == factors) candidates_.push_back(variable);
  }
  return candidates_;
}

// Makes a batch of the cases that the split placed, and returns their tally.
Quad SurrogateSearch::take_votes(Cases cases, Span<const Side> sides) {
  const Span<Case> votes = scratch(votes_, cases.size());
  std::size_t n_votes = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    votes[n_votes] = {cases[i].row, 1, cases[i].weight, 1 - 2 * static_cast<double>(sides[i])};
    n_votes += static_cast<std::size_t>(sides[i] != Side::kUnknown) &
               static_cast<std::size_t>(cases[i].weight > 0);
  }
  batch_.start(votes.subspan(0, n_votes));
  double weight = 0;
  double lead = 0;
  for (const Case& one : batch_.cases()) {
    weight += one.weight;
    lead += one.weight * one.response;
  }
  return {Quad::Vector{weight, lead, static_cast<double>(n_votes), 0}};
}

// Keeps the best proposals in order. Of two that tie, the earlier variable comes first.
void SurrogateSearch::propose(Proposal proposal) {
  const Surrogate& own = proposal.surrogate;
  const auto place = std::find_if(proposals_.begin(), proposals_.end(), [&](const Proposal& held) {
    const Surrogate& other = held.surrogate;
    return own.question.variable < other.question.variable
               ? !exceeds(other.agreement, own.agreement)
               : exceeds(own.agreement, other.agreement);
  });
  proposals_.insert(place, std::move(proposal));
  if (proposals_.size() > rules_.max_surrogates) proposals_.pop_back();
}

void SurrogateSearch::propose_thresholds(Span<const std::uint32_t> variables,
                                         const AgreementCriterion& criterion) {
  std::array<std::uint32_t, kLanes> lanes{};
  std::copy(variables.begin(), variables.end(), lanes.begin());
  batch_.n_lanes = variables.size();
  gather_codes(batch_, coded_, lanes);
  batch_.every_lane = rules_.max_surrogates > 1;
  const bool is_full = proposals_.size() == rules_.max_surrogates;
  batch_.floor = is_full ? tie_floor(proposals_.back().surrogate.agreement) : 0;
  histogram_search_.search_present(batch_, criterion, split_rules_.vector_path);
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    const Cut& cut = batch_.best[lane];
    if (cut.gain > 0) propose({{{variables[lane], false, 0, nullptr}, cut.gain}, cut.code});
  }
}

void SurrogateSearch::propose_subsets(Span<const std::uint32_t> variables,
                                      const AgreementCriterion& criterion) {
  level_tallies_.tally(batch_.cases(), variables, criterion);
  for (std::size_t lane = 0; lane < variables.size(); ++lane) {
    Span<Level> levels = level_tallies_.levels(lane, criterion);
    const AgreementCriterion present = leave_out_missing(levels, criterion);
    double margin = 0;
    for (const Level& level : levels) margin += std::abs(level.tally->at[kLead]);
    const double agreement = present.agreement(margin);
    if (agreement == kNoGain) continue;
    const auto shape = std::make_shared<const Shape>(by_majority(levels, present.total()));
    propose({{{variables[lane], false, 0, shape}, agreement, present.association(agreement)}});
  }
}

// One pass over the rows gathers the codes of several.
void SurrogateSearch::resolve_thresholds(Cases cases, const AgreementCriterion& criterion) {
  std::array<Proposal*, kLanes> open;
  std::array<std::uint32_t, kLanes> variables{};
  for (auto next = proposals_.begin(); next != proposals_.end();) {
    for (batch_.n_lanes = 0; next != proposals_.end() && batch_.n_lanes < kLanes; ++next) {
      open[batch_.n_lanes] = &*next;
      variables[batch_.n_lanes] = next->surrogate.question.variable;
      batch_.n_lanes += static_cast<std::size_t>(next->surrogate.question.subset() == nullptr);
    }
    if (batch_.n_lanes == 0) return;
    gather_codes(batch_, coded_, variables);
    batch_.crew().deal(cases.size(), batch_.n_lanes, [&](std::size_t lane, std::size_t /*hand*/) {
      resolve(*open[lane], batch_.codes(lane), cases, criterion);
    });
  }
}

// Gives a threshold its cut, its direction and its association.
void SurrogateSearch::resolve(Proposal& proposal, Span<const Code> codes, Cases cases,
                              const AgreementCriterion& all) const {
  Question& question = proposal.surrogate.question;
  const CodeColumn column = coded_.column(question.variable);
  Threshold threshold(proposal.cut);
  Quad present{};
  double balance = 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const Case& one = batch_.cases()[i];
    const Code code = codes[i];
    threshold.see(code, one.row);
    const double weight = one.weight * static_cast<double>(code != kMissingCode);
    present.at[kMass] += weight;
    present.at[kLead] += weight * one.response;
    balance += weight * one.response * (1 - 2 * static_cast<double>(code > proposal.cut));
  }
  question.reversed = balance < 0;
  AgreementCriterion criterion = all;
  criterion.narrow({&present, 1});
  proposal.surrogate.association = criterion.association(proposal.surrogate.agreement);

  // The rows that will use the surrogate have values too. As in rpart, the cut lies before the
  // first of them, and not halfway to the next row that the primary split placed.
  if (batch_.cases().size() < cases.size()) {
    threshold = Threshold(column[threshold.left_row()]);
    for (const Case& one : cases) threshold.see(column[one.row], one.row);
  }
  const double* const values = coded_.table().columns[question.variable];
  question.cut = cut_between(values[threshold.left_row()], values[threshold.right_row()]);
}

}  // namespace arboleda
