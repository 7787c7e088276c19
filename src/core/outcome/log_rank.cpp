#include "core/outcome/log_rank.h"

#include <algorithm>
#include <cstddef>

#include "core/base/buffer.h"
#include "core/base/radix_sort.h"

namespace arboleda {
namespace {

// A case that leaves before the first event expects none, but needs some mass to have a rate.
constexpr double kLeastHazard = 1e-12;

// The cumulative hazard at the time of each case, whose response is its status. The cases are in
// order of time, from either end.
void find_hazards(Cases cases, Span<const double> times, Span<double> hazards) {
  const std::size_t last = cases.size() - 1;
  const bool is_rising = times[cases[0].row] <= times[cases[last].row];
  double at_risk = 0, events = 0, later = 0;
  double time = times[cases[is_rising ? last : 0].row];
  for (std::size_t step = 0; step <= last; ++step) {
    const std::size_t i = is_rising ? last - step : step;
    const Case& one = cases[i];
    if (times[one.row] != time) {
      time = times[one.row];
      if (events > 0) later += events / at_risk;
      events = 0;
    }
    at_risk += one.weight;
    events += one.weight * one.response;
    hazards[i] = later;
  }
  if (events > 0) later += events / at_risk;
  for (double& hazard : hazards) hazard = std::max(later - hazard, kLeastHazard);
}

}  // namespace

std::vector<std::uint32_t> rows_by_time(Span<const double> times) {
  Buffer<Keyed> keyed, buffer;
  for (std::uint32_t row = 0; row < times.size(); ++row) {
    keyed.push_back({sort_key(times[row]), row});
  }
  radix_sort(keyed, buffer);
  std::vector<std::uint32_t> rows(times.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = keyed[i].index;
  return rows;
}

std::vector<double> cumulative_hazards(Span<const double> times, Span<const double> statuses,
                                       Span<const double> weights) {
  std::vector<Case> cases;
  for (const std::uint32_t row : rows_by_time(times)) {
    cases.push_back({row, 1, weights.empty() ? 1 : weights[row], statuses[row]});
  }
  std::vector<double> by_case(cases.size()), by_row(cases.size());
  if (!cases.empty()) find_hazards(cases, times, by_case);
  for (std::size_t i = 0; i < cases.size(); ++i) by_row[cases[i].row] = by_case[i];
  return by_row;
}

AnyCriterion LogRank::criterion_for(Sample& sample) {
  const Span<double> hazards = scratch(hazards_, sample.cases.size());
  const Span<Case> scored = scratch(scored_, sample.cases.size());
  find_hazards(sample.cases, times_, hazards);
  for (std::size_t i = 0; i < scored.size(); ++i) {
    const Case& one = sample.cases[i];
    scored[i] = {one.row, one.count, one.weight * hazards[i], one.response / hazards[i]};
  }
  sample = numbers_.total(scored, nullptr);
  return numbers_.criterion_for(sample);
}

}  // namespace arboleda
