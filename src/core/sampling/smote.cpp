#include "core/sampling/smote.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/sampling/neighbours.h"

namespace arboleda {
namespace {

// The number of neighbours that tell whether a row lies on the border.
constexpr std::size_t kBorderNeighbours = 10;

// The way from a seed to a new row.
struct Step {
  std::uint32_t partner;
  double reach;  // how far towards the partner the row may lie
  double gap;    // how much of that it goes
};

// Each row's claim to be a seed, from its neighbours among all rows, of which its class is first.
std::vector<std::uint32_t> seed_weights(const Neighbours& around, std::size_t n_own,
                                        SmoteVariant variant) {
  std::vector<std::uint32_t> weights(n_own);
  for (std::size_t row = 0; row < n_own; ++row) {
    std::uint32_t n_others = 0;
    for (const std::uint32_t point : around.of(row)) n_others += point >= n_own ? 1 : 0;
    const bool in_danger = n_others >= (around.k + 1) / 2 && n_others < around.k;
    weights[row] = variant == SmoteVariant::kAdasyn ? n_others : std::uint32_t{in_danger};
  }
  return weights;
}

// Shares `count` seeds among the rows by systematic sampling in random order, so that each gets
// its due rounded up or down and the total is exact.
std::vector<std::uint32_t> allot_seeds(const std::vector<std::uint32_t>& weights, std::size_t count,
                                       Random& random) {
  const std::uint64_t total = std::accumulate(weights.begin(), weights.end(), std::uint64_t{0});
  if (total == 0) return {};
  std::vector<std::uint32_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle_front(Span<std::uint32_t>(order), order.size());

  std::vector<std::uint32_t> seeds;
  seeds.reserve(count);
  std::uint64_t due = random.bits() % total;
  for (const std::uint32_t row : order) {
    due += std::uint64_t{weights[row]} * count;
    for (; due >= total; due -= total) seeds.push_back(row);
  }
  return seeds;
}

// Written so that it neither overflows nor strays past an end by rounding.
double between(double from, double to, double gap) {
  if (std::isnan(from) || !std::isfinite(to)) return from;
  return std::clamp((1 - gap) * from + gap * to, std::min(from, to), std::max(from, to));
}

// The commonest level among some voters, with ties broken at random.
class LevelVote {
 public:
  LevelVote(const std::vector<double>& levels, std::size_t n_levels)
      : levels_(levels), votes_(n_levels + 1) {}

  double winner(std::uint32_t seed, Span<const std::uint32_t> voters, Random& random) {
    if (level_of(seed) == 0) return levels_[seed];
    std::uint32_t most = 0;
    for (const std::uint32_t voter : voters) {
      if (level_of(voter) > 0) most = std::max(most, ++votes_[level_of(voter)]);
    }
    if (most == 0) return levels_[seed];
    std::uint32_t chosen = 0;
    do {
      chosen = voters[random.below(static_cast<std::uint32_t>(voters.size()))];
    } while (votes_[level_of(chosen)] < most);
    for (const std::uint32_t voter : voters) votes_[level_of(voter)] = 0;
    return levels_[chosen];
  }

 private:
  std::size_t level_of(std::uint32_t row) const {
    return std::isnan(levels_[row]) ? 0 : static_cast<std::size_t>(levels_[row]);
  }

  const std::vector<double>& levels_;
  std::vector<std::uint32_t> votes_;
};

}  // namespace

SyntheticRows smote(const Table& table, Span<const std::uint32_t> rows, std::size_t count,
                    const SmoteOptions& options, Random random, const Execution& execution) {
  const auto search = [&](Span<const std::uint32_t> among, std::size_t k) {
    const Table& space = options.space != nullptr ? *options.space : table;
    return nearest_neighbours(space, among, {rows.size(), k}, execution);
  };

  std::vector<std::uint32_t> everyone(rows.begin(), rows.end());
  std::vector<std::uint32_t> weights(rows.size(), 1);
  if (options.variant != SmoteVariant::kStandard) {
    everyone.insert(everyone.end(), options.others.begin(), options.others.end());
    const std::size_t k = options.variant == SmoteVariant::kAdasyn ? options.k : kBorderNeighbours;
    weights = seed_weights(search(everyone, k), rows.size(), options.variant);
  }
  const std::vector<std::uint32_t> seeds = allot_seeds(weights, count, random);

  const Span<const std::uint32_t> pool =
      options.variant == SmoteVariant::kBorderline2 ? Span<const std::uint32_t>(everyone) : rows;
  const Neighbours neighbours = search(pool, seeds.empty() ? 0 : options.k);
  const auto k = static_cast<std::uint32_t>(neighbours.k);
  std::vector<Step> steps;
  steps.reserve(seeds.size());
  for (const std::uint32_t seed : seeds) {
    const std::uint32_t partner = k == 0 ? seed : neighbours.of(seed)[random.below(k)];
    const double reach = partner < rows.size() ? 1 : random.uniform() / 2;
    steps.push_back({partner, reach, random.uniform()});
  }

  const auto fill = [&](std::size_t j, Random own, Span<double> made) {
    const std::vector<double> values = ColumnSample(table.columns[j], pool).values;
    if (table.is_factor(j)) {
      LevelVote vote(values, table.n_levels[j]);
      for (std::size_t i = 0; i < made.size(); ++i) {
        made[i] = vote.winner(seeds[i], neighbours.of(seeds[i]), own);
      }
      return;
    }
    const Domain domain = options.domains[j];
    for (std::size_t i = 0; i < made.size(); ++i) {
      const double gap = steps[i].reach * (options.gap_per_column ? own.uniform() : steps[i].gap);
      made[i] = domain.nearest(between(values[seeds[i]], values[steps[i].partner], gap));
    }
  };
  return synthesise(table, rows, seeds, fill, random, execution);
}

}  // namespace arboleda
