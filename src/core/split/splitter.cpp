#include "core/split/splitter.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/split/projections.h"

namespace arboleda {

Splitter::Splitter(const CodedTable& coded, const SplitRules& rules, const Outcome& outcome,
                   Crew& crew)
    : coded_(coded),
      rules_(rules),
      outcome_(outcome),
      resolver_(coded, rules),
      findings_(rules),
      subset_search_(coded, rules, crew),
      threshold_search_(coded, rules, resolver_, findings_, crew),
      random_search_(coded.table(), rules, findings_),
      weighted_{outcome.make_totaller(rules.least_side), {}},
      present_{outcome.make_totaller(rules.least_side), {}} {}

template <class Keep>
Sample Splitter::Subsample::take(const Sample& sample, const Keep& keep) {
  const Span<Case> kept = scratch(cases, sample.cases.size());
  std::size_t n_kept = 0;
  for (const Case& one : sample.cases) {
    kept[n_kept] = one;
    n_kept += static_cast<std::size_t>(keep(one));
  }
  return totaller->total(kept.subspan(0, n_kept), &sample);
}

Span<const Finding> Splitter::search(const Sample& sample, Span<const std::uint32_t> variables,
                                     std::size_t n_wanted, Random& random,
                                     const Execution& execution,
                                     Span<const std::uint32_t> combinable) {
  findings_.reset(n_wanted);
  if (rules_.missing_values == MissingValues::kLearnSide) {
    list_candidates(sample, variables, combinable);
    search_sample(sample, candidates_, random, execution);
  } else {
    const auto has_weight = [](const Case& one) { return one.weight > 0; };
    const bool all_have = std::all_of(sample.cases.begin(), sample.cases.end(), has_weight);
    const Sample weighted = all_have ? sample : weighted_.take(sample, has_weight);
    list_candidates(weighted, variables, combinable);
    search_leaving_out_missing(weighted, random, execution);
  }
  return findings_.best();
}

void Splitter::list_candidates(const Sample& sample, Span<const std::uint32_t> variables,
                               Span<const std::uint32_t> combinable) {
  candidates_.resize(variables.size());
  std::uint32_t rank = 0;
  for (const std::uint32_t variable : variables) {
    candidates_[rank] = {rank, variable, nullptr};
    rank += static_cast<std::uint32_t>(!coded_.coding(variable).is_constant());
  }
  candidates_.resize(rank);
  if ((!rules_.hyperplanes && !rules_.balls) || sample.is_pure()) return;
  projections_.clear();
  for (Projection& projection :
       propose_projections(coded_.table(), sample, combinable, rules_, outcome_)) {
    projections_.push_back(std::make_shared<const Shape>(std::move(projection)));
  }
  for (const auto& shape : projections_) {
    candidates_.push_back({rank++, std::get<Projection>(*shape).terms[0].variable, &shape});
  }
}

// A projection has no codes until it is searched, so it gets a sample of the cases that have it.
void Splitter::search_leaving_out_missing(const Sample& sample, Random& random,
                                          const Execution& execution) {
  std::size_t n_together = 0;
  for (const Candidate candidate : candidates_) {
    if (candidate.projection != nullptr) {
      const auto& projection = std::get<Projection>(**candidate.projection);
      const Sample present = present_.take(sample, [&](const Case& one) {
        return !std::isnan(projection.of(coded_.table(), one.row));
      });
      if (present.cases.size() < sample.cases.size()) {
        search_sample(present, {&candidate, 1}, random, execution);
        continue;
      }
    }
    candidates_[n_together++] = candidate;
  }
  search_sample(sample, {candidates_.data(), n_together}, random, execution);
}

void Splitter::search_sample(Sample sample, Span<const Candidate> candidates, Random& random,
                             const Execution& execution) {
  if (sample.is_pure() || sample.totals.count / 2 < rules_.least_side.count) return;
  const AnyCriterion criterion = weighted_.totaller->criterion_for(sample);
  findings_.set_impurity(with_criterion(criterion, [](const auto& own) { return own.impurity(); }));
  search_factors(criterion, sample, candidates, random, execution);
  if (rules_.random_cuts) {
    random_search_.search(criterion, sample.cases, candidates, random, execution);
  } else {
    threshold_search_.search(criterion, sample, candidates, execution);
  }
}

void Splitter::search_factors(AnyCriterion criterion, const Sample& sample,
                              Span<const Candidate> candidates, Random& random,
                              const Execution& execution) {
  std::array<const Candidate*, kLanes> factors;
  std::array<std::uint32_t, kLanes> variables;
  for (const Candidate* next = candidates.begin(); next != candidates.end();) {
    std::size_t n_lanes = 0;
    for (; next != candidates.end() && n_lanes < kLanes; ++next) {
      factors[n_lanes] = next;
      variables[n_lanes] = next->variable;
      n_lanes += static_cast<std::size_t>(coded_.table().is_factor(next->variable));
    }
    if (n_lanes > 0) subset_search_.tally(sample.cases, {variables.data(), n_lanes}, criterion);
    for (std::size_t lane = 0; lane < n_lanes; ++lane) {
      if (sample.cases.size() >= kCheckpointCases) execution.checkpoint();
      const double gain = subset_search_.search(lane, criterion, random);
      if (Finding* finding = findings_.admit(*factors[lane], gain, subset_search_.count())) {
        finding->split.question.shape = std::make_shared<const Shape>(subset_search_.subset());
        finding->split.missing = subset_search_.missing_side();
      }
    }
  }
}

}  // namespace arboleda
