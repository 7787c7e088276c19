#include "core/learners/weak_learner.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/learners/own_table.h"

namespace arboleda {
namespace {

// The rows with their weights, scaled to mean 1.
void take_weighted(const TrainingSet& data, Span<const double> weights, std::vector<Case>& cases) {
  cases.resize(data.n_rows());
  std::size_t n_cases = 0;
  for (std::uint32_t row = 0; row < data.n_rows(); ++row) {
    cases[n_cases] = {row, 1, weights[row] * data.n_rows(), data.response[row]};
    n_cases += static_cast<std::size_t>(weights[row] > 0);
  }
  cases.resize(n_cases);
}

// Draws the cases as often as they are counted, in proportion to their weights. Sums of exponential
// gaps are uniform draws in order, so one pass over the cases places them all.
void resample(std::vector<Case>& cases, Random& random) {
  std::size_t n_draws = 0;
  double weight = 0;
  for (const Case& one : cases) {
    n_draws += one.count;
    weight += one.weight;
  }
  std::vector<double> points(n_draws + 1);
  double end = 0;
  for (double& point : points) point = end -= std::log(1 - random.uniform());
  points.pop_back();
  end /= weight;

  std::size_t n_kept = 0;
  double reached = 0;
  auto point = points.begin();
  for (const Case one : cases) {
    reached += one.weight;
    std::uint32_t draws = 0;
    for (; point != points.end() && *point < reached * end; ++point) ++draws;
    if (draws > 0) cases[n_kept++] = {one.row, draws, static_cast<double>(draws), one.response};
  }
  cases.resize(n_kept);
}

}  // namespace

WeakLearner::WeakLearner(const TrainingSet& data, const GrowthRules& rules, Balance balance,
                         bool resample, const TreeFormat& format, const Execution& execution)
    : data_(data),
      rules_(rules),
      resample_(resample),
      format_(format),
      coded_(data.table, execution),
      balancer_(balance, data.table, data.n_classes),
      grower_(coded_, rules) {}

Member WeakLearner::learn(Span<const double> weights, bool rebalance, Random& random,
                          const Execution& execution) {
  std::vector<Case>& cases = grower_.cases();
  take_weighted(data_, weights, cases);
  std::optional<OwnedTable> own;
  if (rebalance) own = balancer_.rebalance(cases, random, execution);
  if (resample_) resample(cases, random);
  if (!own) return make_member(grower_.grow(random, execution), rules_, format_);
  return make_member(grow_on_own_table(*own, std::move(cases), rules_, random, execution), rules_,
                     format_);
}

}  // namespace arboleda
