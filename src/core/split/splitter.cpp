#include "core/split/splitter.h"

#include <algorithm>
#include <cmath>

#include "core/split/network_search.h"
#include "core/split/projections.h"
#include "core/split/variance_criterion.h"

namespace arboleda {
namespace {

// A gain under this share of the node's impurity is rounding.
constexpr double kNegligibleGain = 1e-10;

bool precedes(double gain, std::uint32_t rank, const Finding& other) {
  return exceeds(gain, other.split.gain) ||
         (rank < other.rank && gain >= tie_floor(other.split.gain));
}

}  // namespace

Splitter::Splitter(const CodedTable& coded, const SplitRules& rules)
    : coded_(coded),
      rules_(rules),
      class_criterion_(rules),
      subset_search_(coded, rules),
      resolver_(coded, rules),
      weighted_{Totaller(rules.n_classes), {}},
      present_{Totaller(rules.n_classes), {}} {
  batch_.has_directions = !rules.directions.empty();
}

template <class Keep>
Sample Splitter::Subsample::take(const Sample& sample, const Keep& keep) {
  const Span<Case> kept = scratch(cases, sample.cases.size());
  std::size_t n_kept = 0;
  for (const Case& one : sample.cases) {
    kept[n_kept] = one;
    n_kept += static_cast<std::size_t>(keep(one));
  }
  return totaller.total(kept.subspan(0, n_kept), sample.classes);
}

Span<const Finding> Splitter::search(const Sample& sample, Span<const std::uint32_t> variables,
                                     std::size_t n_wanted, const Execution& execution,
                                     Span<const std::uint32_t> combinable) {
  n_wanted_ = n_wanted;
  n_gathered_ = 0;
  findings_.clear();
  if (rules_.missing_values == MissingValues::kLearnSide) {
    list_candidates(sample, variables, combinable);
    search_sample(sample, candidates_, execution);
  } else {
    const auto has_weight = [](const Case& one) { return one.weight > 0; };
    const bool all_have = std::all_of(sample.cases.begin(), sample.cases.end(), has_weight);
    const Sample weighted = all_have ? sample : weighted_.take(sample, has_weight);
    list_candidates(weighted, variables, combinable);
    search_leaving_out_missing(weighted, execution);
  }
  put_best_first();
  return findings_;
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
  for (Projection& projection : propose_projections(coded_.table(), sample, combinable, rules_)) {
    projections_.push_back(std::make_shared<const Shape>(std::move(projection)));
  }
  for (const auto& shape : projections_) {
    candidates_.push_back({rank++, std::get<Projection>(*shape).terms[0].variable, &shape});
  }
}

bool Splitter::may_be_missing(const Candidate& candidate) const {
  return candidate.projection != nullptr || coded_.coding(candidate.variable).has_missing;
}

// A projection has no codes until it is searched, so it gets a sample of the cases that have it.
void Splitter::search_leaving_out_missing(const Sample& sample, const Execution& execution) {
  std::size_t n_together = 0;
  for (const Candidate candidate : candidates_) {
    if (candidate.projection != nullptr) {
      const auto& projection = std::get<Projection>(**candidate.projection);
      const Sample present = present_.take(sample, [&](const Case& one) {
        return !std::isnan(projection.of(coded_.table(), one.row));
      });
      if (present.cases.size() < sample.cases.size()) {
        search_sample(present, {&candidate, 1}, execution);
        continue;
      }
    }
    candidates_[n_together++] = candidate;
  }
  search_sample(sample, {candidates_.data(), n_together}, execution);
}

void Splitter::search_sample(const Sample& sample, Span<const Candidate> candidates,
                             const Execution& execution) {
  if (sample.is_pure() || sample.totals.count / 2 < rules_.min_bucket) return;
  if (rules_.n_classes == 0 || (sample.classes.size() == 2 && rules_.impurity == Impurity::kGini)) {
    VarianceCriterion criterion(sample, rules_);
    search_with(criterion, sample, candidates, execution);
  } else {
    class_criterion_.reset(sample);
    search_with(class_criterion_, sample, candidates, execution);
  }
}

template <class Criterion>
void Splitter::search_with(Criterion& criterion, const Sample& sample,
                           Span<const Candidate> candidates, const Execution& execution) {
  least_gain_ = rules_.must_gain ? criterion.impurity() * kNegligibleGain : 0;
  search_factors(criterion, sample, candidates, execution);
  batch_.cases = sample.cases;
  batch_.codes = scratch(lane_codes_, sample.cases.size());
  batch_.n_lanes = 0;
  std::size_t lanes_needed = 0;
  for (const Candidate& candidate : candidates) {
    if (coded_.table().is_factor(candidate.variable)) continue;
    if (sample.cases.size() >= kCheckpointCases) execution.checkpoint();
    const bool mirrored =
        rules_.missing_values == MissingValues::kLearnSide && may_be_missing(candidate);
    if (lanes_needed + static_cast<std::size_t>(mirrored) >= kLanes) {
      search_lanes(criterion, sample);
      lanes_needed = 0;
    }
    lanes_needed += mirrored ? 2 : 1;
    lanes_[batch_.n_lanes++] = {candidate, coded_.coding(candidate.variable).largest,
                                Side::kUnknown};
  }
  if (batch_.n_lanes > 0) search_lanes(criterion, sample);
}

template <class Criterion>
void Splitter::search_factors(Criterion& criterion, const Sample& sample,
                              Span<const Candidate> candidates, const Execution& execution) {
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
      const double gain = subset_search_.search(lane, criterion);
      if (Finding* finding = admit(*factors[lane], gain, subset_search_.count())) {
        finding->split.question.shape = std::make_shared<const Shape>(subset_search_.subset());
        finding->split.missing = subset_search_.missing_side();
      }
    }
  }
}

template <class Criterion>
void Splitter::search_lanes(Criterion& criterion, const Sample& sample) {
  load_lanes();
  batch_.every_lane = n_wanted_ > 1 || !rules_.costs.empty();
  batch_.floor = least_gain_;
  if (rules_.costs.empty() && findings_.size() >= n_wanted_) {
    put_best_first();
    batch_.floor = std::max(least_gain_, tie_floor(findings_.back().split.gain));
  }
  Code largest = 0;
  bool any_missing = false;
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    largest = std::max(largest, lanes_[lane].largest);
    any_missing |= coded_.coding(lanes_[lane].candidate.variable).has_missing;
  }
  batch_.n_present.fill(sample.totals.count);
  const std::size_t size = sample.cases.size();
  const bool network_fits = size <= kNetworkCases && largest <= kNetworkCodes;
  const bool network_is_faster = size < 2 * std::size_t{largest} + 8;
  if (any_missing && rules_.missing_values == MissingValues::kLeaveOut) {
    histogram_search_.search_present(batch_, criterion, rules_.vector_path);
  } else if (network_fits &&
             (rules_.kernel == Kernel::kFastest ? network_is_faster
                                                : rules_.kernel == Kernel::kNetwork)) {
    search_by_network(batch_, criterion, rules_.vector_path);
  } else {
    histogram_search_.search(batch_, criterion, rules_.vector_path);
  }
  double bar = 0;
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    bar = std::max(bar, batch_.best[lane].gain);
  }
  bar = batch_.every_lane ? 0 : tie_floor(bar);
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    if (batch_.best[lane].gain >= bar) note_cut(lane, sample);
  }
  batch_.n_lanes = 0;
}

void Splitter::load_lanes() {
  const std::size_t n_lanes = batch_.n_lanes;
  std::array<std::uint32_t, kLanes> variables{};
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    variables[lane] = lanes_[lane].candidate.variable;
    batch_.directions[lane] = rules_.direction(variables[lane]);
  }
  gather_codes(batch_, coded_, variables);
  n_gathered_ = n_lanes;
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    const Candidate& candidate = lanes_[lane].candidate;
    if (candidate.projection != nullptr) {
      const auto& projection = std::get<Projection>(**candidate.projection);
      projected_.clear();
      for (const Case& one : batch_.cases) {
        projected_.push_back(projection.of(coded_.table(), one.row));
      }
      lanes_[lane].largest = ranker_.rank(projected_, &batch_.codes[0].at[lane], kLanes).largest;
    }
    if (rules_.missing_values == MissingValues::kLearnSide && may_be_missing(candidate)) {
      add_mirror_lane(lane);
    }
  }
}

void Splitter::add_mirror_lane(std::size_t lane) {
  const std::size_t mirror = batch_.n_lanes;
  const Code end = lanes_[lane].largest + 1;
  bool any_missing = false;
  for (LaneCodes& codes : batch_.codes) {
    const bool missing = codes.at[lane] == kMissingCode;
    any_missing |= missing;
    codes.at[mirror] = (end - codes.at[lane]) * static_cast<Code>(!missing);
  }
  if (!any_missing) return;
  lanes_[lane].missing = Side::kLeft;
  lanes_[mirror] = {lanes_[lane].candidate, lanes_[lane].largest, Side::kRight};
  batch_.directions[mirror] = -batch_.directions[lane];
  ++batch_.n_lanes;
}

void Splitter::note_cut(std::size_t lane, const Sample& sample) {
  const Cut& cut = batch_.best[lane];
  const Lane& source = lanes_[lane];
  Finding* finding = admit(source.candidate, cut.gain, batch_.n_present[lane]);
  if (finding == nullptr) return;
  // Missing values against all the rest is the same split from either end.
  const bool from_the_right = source.missing == Side::kRight && cut.code != kMissingCode;
  finding->code = from_the_right ? source.largest - cut.code : cut.code;
  finding->split.missing =
      source.missing == Side::kRight && !from_the_right ? Side::kLeft : source.missing;
  if (source.candidate.projection == nullptr) return;

  // A projection's codes last no longer than the batch, so its cut is found at once.
  Threshold threshold(cut.code);
  for (std::size_t i = 0; i < sample.cases.size(); ++i) {
    threshold.see(batch_.codes[i].at[lane], sample.cases[i].row);
  }
  Question& question = finding->split.question;
  question.shape = *source.candidate.projection;
  double low = question.projection()->of(coded_.table(), threshold.left_row());
  double high = question.projection()->of(coded_.table(), threshold.right_row());
  if (from_the_right) std::swap(low, high);
  question.cut = resolver_.cut_between_values(low, high);
}

// A finding to fill in, or null if a split with this gain is not wanted.
Finding* Splitter::admit(const Candidate& candidate, double gain, std::uint32_t count) {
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
void Splitter::put_best_first() {
  if (findings_.size() < 2) return;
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

const Code* Splitter::gathered_codes(std::uint32_t variable) const {
  for (std::size_t lane = 0; lane < n_gathered_; ++lane) {
    const Candidate& candidate = lanes_[lane].candidate;
    if (candidate.variable == variable && candidate.projection == nullptr) {
      return &batch_.codes[0].at[lane];
    }
  }
  return nullptr;
}

}  // namespace arboleda
