#include "core/outcome/cases.h"

#include <algorithm>
#include <utility>

namespace arboleda {
namespace {

// Each class is summed in this many parts, so that a run of one class is not one chain of adds.
constexpr std::size_t kParts = 4;

Totals total_numbers(Cases cases) {
  Totals totals;
  if (cases.empty()) return totals;
  const double origin = cases[0].response;
  std::uint32_t count = 0;
  double weight = 0, sum = 0, squares = 0, lowest = 0, highest = 0;
  for (const Case& one : cases) {
    const double deviation = one.response - origin;
    count += one.count;
    weight += one.weight;
    sum += one.weight * deviation;
    squares += one.weight * deviation * deviation;
    lowest = std::min(lowest, deviation);
    highest = std::max(highest, deviation);
  }
  const double offset = weight > 0 ? sum / weight : 0;
  return {count,
          weight,
          origin,
          offset,
          std::max(squares - sum * offset, 0.0),
          std::max(highest - offset, offset - lowest)};
}

}  // namespace

double share_of(Span<const ClassTotal> classes, std::uint32_t label) {
  const ClassTotal* own =
      std::lower_bound(classes.begin(), classes.end(), label,
                       [](const ClassTotal& one, std::uint32_t k) { return one.label < k; });
  return own != classes.end() && own->label == label ? own->share : 0;
}

bool have_whole_weights(Cases cases) {
  constexpr double kHeaviest = 1 << 20;
  return std::all_of(cases.begin(), cases.end(), [=](const Case& one) {
    return one.weight < kHeaviest && one.weight == static_cast<std::int32_t>(one.weight);
  });
}

Totaller::Totaller(std::uint32_t n_classes)
    : present_(n_classes), partial_sums_(kParts * n_classes) {
  for (std::uint32_t label = 0; label < n_classes; ++label) all_classes_.push_back({label, 0, 0});
}

Sample Totaller::total(Cases cases, Span<const ClassTotal> possible) {
  if (all_classes_.empty()) return {cases, total_numbers(cases), {}};
  Totals totals;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    totals.count += cases[i].count;
    partial_sums_[cases[i].label() * kParts + i % kParts] += cases[i].weight;
  }
  std::size_t n_present = 0;
  for (const ClassTotal& candidate : possible) {
    double* parts = &partial_sums_[candidate.label * kParts];
    const double weight = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    std::fill_n(parts, kParts, 0.0);
    totals.weight += weight;
    present_[n_present] = {candidate.label, weight, 0};
    n_present += static_cast<std::size_t>(weight > 0);
  }
  return {cases, totals, {present_.data(), n_present}};
}

Sample Totaller::rest(Cases cases, const Sample& whole, const Sample& part) {
  for (const ClassTotal& total : part.classes) partial_sums_[total.label * kParts] = total.weight;
  std::size_t n_present = 0;
  for (const ClassTotal& total : whole.classes) {
    const double weight = total.weight - std::exchange(partial_sums_[total.label * kParts], 0);
    present_[n_present] = {total.label, weight, 0};
    n_present += static_cast<std::size_t>(weight > 0);
  }
  const Totals totals{whole.totals.count - part.totals.count,
                      whole.totals.weight - part.totals.weight};
  return {cases, totals, {present_.data(), n_present}};
}

}  // namespace arboleda
