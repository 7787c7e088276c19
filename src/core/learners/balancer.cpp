#include "core/learners/balancer.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/learners/own_table.h"
#include "core/sampling/rose.h"
#include "core/sampling/smote.h"

namespace arboleda {
namespace {

// No class is cut below this, so that one tiny class does not starve the trees of all the others.
constexpr std::size_t kLeastDraws = 10;

std::vector<double> class_weights(Cases cases, std::size_t n_classes) {
  std::vector<double> weights(n_classes);
  for (const Case& one : cases) weights[one.label()] += one.weight;
  return weights;
}

// Puts the classes' weights in these proportions, with a mean of 1 for each draw.
void share_weight(Span<Case> cases, const std::vector<double>& shares) {
  double n_draws = 0;
  for (const Case& one : cases) n_draws += one.count;
  const double scale = n_draws / std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<double> factors = class_weights(cases, shares.size());
  for (std::size_t k = 0; k < shares.size(); ++k) {
    if (factors[k] > 0) factors[k] = scale * shares[k] / factors[k];
  }
  for (Case& one : cases) one.weight *= factors[one.label()];
}

}  // namespace

Balancer::Balancer(Balance method, const Table& table, std::uint32_t n_classes)
    : method_(method), table_(table), draws_(n_classes) {
  if (makes_rows(method)) domains_ = domains_of(table);
}

std::optional<OwnedTable> Balancer::rebalance(std::vector<Case>& cases, Random& random,
                                              const Execution& execution) {
  std::optional<OwnedTable> own;
  if (method_ == Balance::kNone) return own;
  for (std::vector<std::uint32_t>& draws : draws_) draws.clear();
  for (std::uint32_t i = 0; i < cases.size(); ++i) {
    std::vector<std::uint32_t>& draws = draws_[cases[i].label()];
    for (std::uint32_t draw = 0; draw < cases[i].count; ++draw) draws.push_back(i);
  }
  const std::vector<double> shares = class_weights(cases, draws_.size());
  if (method_ == Balance::kDown || method_ == Balance::kUp) {
    redraw(cases, random);
  } else {
    own = add_new_rows(cases, random, execution);
  }
  share_weight(cases, shares);
  return own;
}

std::size_t Balancer::target_size() const {
  std::size_t smallest = std::numeric_limits<std::size_t>::max();
  std::size_t largest = 0, total = 0, n_present = 0;
  for (const std::vector<std::uint32_t>& draws : draws_) {
    if (draws.empty()) continue;
    smallest = std::min(smallest, draws.size());
    largest = std::max(largest, draws.size());
    total += draws.size();
    ++n_present;
  }
  if (method_ == Balance::kDown) return std::max(smallest, kLeastDraws);
  return method_ == Balance::kRose ? total / std::max<std::size_t>(n_present, 1) : largest;
}

void Balancer::redraw(std::vector<Case>& cases, Random& random) {
  const std::size_t target = target_size();
  counts_.assign(cases.size(), 0);
  for (std::vector<std::uint32_t>& draws : draws_) {
    const auto size = static_cast<std::uint32_t>(draws.size());
    if (size > target) random.shuffle_front(Span<std::uint32_t>(draws), target);
    for (std::size_t i = 0; i < std::min<std::size_t>(size, target); ++i) ++counts_[draws[i]];
    if (method_ != Balance::kUp || size == 0) continue;
    for (std::size_t i = size; i < target; ++i) ++counts_[draws[random.below(size)]];
  }
  std::size_t n_kept = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (counts_[i] == 0) continue;
    const Case one = cases[i];
    cases[n_kept++] = {one.row, counts_[i], one.weight / one.count * counts_[i], one.response};
  }
  cases.resize(n_kept);
}

// A new row weighs as much as one draw of its seed.
OwnedTable Balancer::add_new_rows(std::vector<Case>& cases, Random& random,
                                  const Execution& execution) {
  const std::size_t target = target_size();
  const OwnedTable real = copy_rows(table_, cases);
  const std::vector<Case> real_cases = cases;
  const bool keeps_real = method_ == Balance::kSmote;
  OwnedTable own = keeps_real ? real : copy_rows(table_, {});
  cases.resize(own.n_rows);
  for (std::vector<std::uint32_t>& rows : draws_) {
    const std::size_t count = keeps_real ? target - rows.size() : target;
    if (rows.empty() || count == 0) continue;
    // A row that was drawn twice must not be its own neighbour.
    if (keeps_real) rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    const SyntheticRows made =
        make_rows(real.view(), rows, count, Random(random.bits()), execution);
    append_rows(own, made.table);
    for (const std::uint32_t row : made.seeds) {
      const Case& seed = real_cases[row];
      const auto place = static_cast<std::uint32_t>(cases.size());
      cases.push_back({place, 1, seed.weight / seed.count, seed.response});
    }
  }
  return own;
}

SyntheticRows Balancer::make_rows(const Table& table, Span<const std::uint32_t> rows,
                                  std::size_t count, Random random,
                                  const Execution& execution) const {
  if (method_ == Balance::kRose) {
    RoseOptions options;
    options.domains = domains_;
    return rose(table, rows, count, options, random, execution);
  }
  SmoteOptions options;
  options.domains = domains_;
  return smote(table, rows, count, options, random, execution);
}

void equalise_classes(Span<Case> cases, std::uint32_t n_classes) {
  std::vector<double> shares = class_weights(cases, n_classes);
  for (double& share : shares) share = share > 0 ? 1 : 0;
  share_weight(cases, shares);
}

}  // namespace arboleda
