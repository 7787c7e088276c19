#include "core/split/threshold_search.h"

#include <algorithm>
#include <utility>

#include "core/split/network_search.h"

namespace arboleda {
namespace {

// Up to these many cases, sorting beats counting. It is slower at more than two classes, and gains
// nothing from a column of few values.
constexpr std::size_t kSortedCases = 64;
constexpr std::size_t kSortedCasesOfManyClasses = 4;

}  // namespace

ThresholdSearch::ThresholdSearch(const CodedTable& coded, const SplitRules& rules,
                                 const Resolver& resolver, Findings& findings, Crew& crew)
    : coded_(coded),
      rules_(rules),
      resolver_(resolver),
      findings_(findings),
      count_search_(rules),
      batch_(crew) {
  batch_.has_directions = !rules.directions.empty();
  if (coded.table().sparse != nullptr) screen_.emplace(coded, rules);
}

inline bool ThresholdSearch::may_need_mirror(const Candidate& candidate) const {
  return rules_.missing_values == MissingValues::kLearnSide &&
         (candidate.projection != nullptr || coded_.coding(candidate.variable).has_missing);
}

void ThresholdSearch::search(AnyCriterion criterion, const Sample& sample,
                             Span<const Candidate> candidates, const Execution& execution) {
  if (screen_) candidates = screen_->shortlist(criterion, sample.cases, candidates);
  batch_.start(sample.cases);
  n_gathered_ = 0;
  std::size_t lanes_needed = 0;
  for (const Candidate& candidate : candidates) {
    if (coded_.table().is_factor(candidate.variable)) continue;
    if (sample.cases.size() >= kCheckpointCases) execution.checkpoint();
    const bool mirrored = may_need_mirror(candidate);
    if (lanes_needed + static_cast<std::size_t>(mirrored) >= kLanes) {
      search_lanes(criterion, sample);
      lanes_needed = 0;
    }
    lanes_needed += mirrored ? 2 : 1;
    lanes_[batch_.n_lanes++] = {candidate, coded_.coding(candidate.variable).largest,
                                Side::kUnknown};
  }
  if (batch_.n_lanes > 0) search_lanes(criterion, sample);
  if (screen_) keep_best_codes();
}

void ThresholdSearch::expand_lanes(std::size_t n_lanes) {
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    batch_.codings[lane] = &coded_.coding(lanes_[lane].candidate.variable);
    screen_->expand(lanes_[lane].candidate, batch_.codes(lane));
  }
}

void ThresholdSearch::keep_best_codes() {
  for (const Finding& best : findings_.best()) {
    if (gathered_codes(best.split.question.variable) != nullptr) continue;
    lanes_[0].candidate = {best.rank, best.split.question.variable, nullptr};
    expand_lanes(1);
  }
}

void ThresholdSearch::search_lanes(AnyCriterion criterion, const Sample& sample) {
  load_lanes();
  batch_.every_lane = findings_.wants_runners_up();
  batch_.floor = findings_.floor();
  Code largest = 0;
  bool any_missing = false;
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    largest = std::max(largest, lanes_[lane].largest);
    any_missing |= coded_.coding(lanes_[lane].candidate.variable).has_missing;
  }
  batch_.n_present.fill(sample.totals.count);
  if (any_missing && rules_.missing_values == MissingValues::kLeaveOut) {
    histogram_search_.search_present(batch_, criterion, rules_.vector_path);
  } else {
    run_kernel(criterion, sample, largest);
  }
  double bar = 0;
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    bar = std::max(bar, batch_.best[lane].gain);
  }
  bar = batch_.every_lane ? 0 : tie_floor(bar);
  LaneSet winners = 0;
  for (std::size_t lane = 0; lane < batch_.n_lanes; ++lane) {
    winners |= static_cast<LaneSet>(batch_.best[lane].gain >= bar) << lane;
  }
  for_each_bit(winners, [&](std::size_t lane) { note_cut(lane); });
  batch_.n_lanes = 0;
}

inline void ThresholdSearch::run_kernel(AnyCriterion criterion, const Sample& sample,
                                        Code largest) {
  const std::size_t size = sample.cases.size();
  const bool has_many_codes = size < 2 * std::size_t{largest} + 8;
  const bool is_small =
      has_many_codes &&
      size <= (sample.classes.size() > 2 ? kSortedCasesOfManyClasses : kSortedCases);
  const auto chooses = [&](Kernel kernel, bool is_fastest) {
    return rules_.kernel == Kernel::kFastest ? is_fastest : rules_.kernel == kernel;
  };
  if (chooses(Kernel::kCounts, !is_small) && count_search_.search(batch_, sample)) return;
  if (chooses(Kernel::kNetwork, has_many_codes) && size <= kNetworkCases &&
      largest <= kNetworkCodes) {
    return search_by_network(batch_, criterion, rules_.vector_path);
  }
  histogram_search_.search(batch_, criterion, rules_.vector_path);
}

void ThresholdSearch::load_lanes() {
  const std::size_t n_lanes = batch_.n_lanes;
  std::array<std::uint32_t, kLanes> variables{};
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    variables[lane] = lanes_[lane].candidate.variable;
    batch_.directions[lane] = rules_.direction(variables[lane]);
  }
  screen_ ? expand_lanes(n_lanes) : gather_codes(batch_, coded_, variables);
  n_gathered_ = n_lanes;
  for (std::size_t lane = 0; lane < n_lanes; ++lane) {
    const Candidate& candidate = lanes_[lane].candidate;
    if (candidate.projection != nullptr) {
      const auto& projection = std::get<Projection>(**candidate.projection);
      projected_.clear();
      for (const Case& one : batch_.cases()) {
        projected_.push_back(projection.of(coded_.table(), one.row));
      }
      lanes_[lane].largest = ranker_.rank(projected_, batch_.codes(lane).data()).largest;
    }
    if (may_need_mirror(candidate)) add_mirror_lane(lane);
  }
}

void ThresholdSearch::add_mirror_lane(std::size_t lane) {
  const std::size_t mirror = batch_.n_lanes;
  const Code end = lanes_[lane].largest + 1;
  bool any_missing = false;
  const Span<const Code> codes = batch_.codes(lane);
  std::transform(codes.begin(), codes.end(), batch_.codes(mirror).begin(), [&](Code code) {
    any_missing |= code == kMissingCode;
    return (end - code) * static_cast<Code>(code != kMissingCode);
  });
  if (!any_missing) return;
  lanes_[lane].missing = Side::kLeft;
  lanes_[mirror] = {lanes_[lane].candidate, lanes_[lane].largest, Side::kRight};
  batch_.codings[mirror] = batch_.codings[lane];
  batch_.directions[mirror] = -batch_.directions[lane];
  ++batch_.n_lanes;
}

void ThresholdSearch::note_cut(std::size_t lane) {
  const Cut& cut = batch_.best[lane];
  const Lane& source = lanes_[lane];
  Finding* finding = findings_.admit(source.candidate, cut.gain, batch_.n_present[lane]);
  if (finding == nullptr) return;
  // Missing values against all the rest is the same split from either end.
  const bool from_the_right = source.missing == Side::kRight && cut.code != kMissingCode;
  finding->code = from_the_right ? source.largest - cut.code : cut.code;
  finding->split.missing =
      source.missing == Side::kRight && !from_the_right ? Side::kLeft : source.missing;
  if (source.candidate.projection == nullptr) return;

  // A projection's codes last no longer than the batch, so its cut is found at once.
  Threshold threshold(cut.code);
  for (std::size_t i = 0; i < batch_.cases().size(); ++i) {
    threshold.see(batch_.codes(lane)[i], batch_.cases()[i].row);
  }
  Question& question = finding->split.question;
  question.shape = *source.candidate.projection;
  double low = question.projection()->of(coded_.table(), threshold.left_row());
  double high = question.projection()->of(coded_.table(), threshold.right_row());
  if (from_the_right) std::swap(low, high);
  question.cut = resolver_.cut_between_values(low, high);
}

const Code* ThresholdSearch::gathered_codes(std::uint32_t variable) const {
  for (std::size_t lane = 0; lane < n_gathered_; ++lane) {
    const Candidate& candidate = lanes_[lane].candidate;
    if (candidate.variable == variable && candidate.projection == nullptr) {
      return batch_.codes(lane).data();
    }
  }
  return nullptr;
}

}  // namespace arboleda
