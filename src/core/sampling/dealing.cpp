#include "core/sampling/dealing.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

namespace arboleda {
namespace {

// How often each number from 0 occurs.
std::vector<std::uint32_t> tally(const std::vector<std::uint32_t>& numbers) {
  std::vector<std::uint32_t> counts;
  for (const std::uint32_t number : numbers) {
    if (number >= counts.size()) counts.resize(std::size_t{number} + 1);
    ++counts[number];
  }
  return counts;
}

// The rows' strata, with each group's side by side in the order of their turns.
std::vector<std::uint32_t> line_up(const GroupedRows& rows, std::vector<std::uint32_t> sizes) {
  std::exclusive_scan(sizes.begin(), sizes.end(), sizes.begin(), std::uint32_t{0});
  std::vector<std::uint32_t> line(rows.strata.size());
  for (std::size_t row = 0; row < line.size(); ++row) {
    line[sizes[rows.turns[row]]++] = rows.strata[row];
  }
  return line;
}

// What the parts hold so far, and what one group would add to it.
class Ledger {
 public:
  Ledger(const std::vector<std::uint32_t>& strata, std::size_t n_parts)
      : totals_(tally(strata)), n_parts_(n_parts) {
    totals_.push_back(static_cast<std::uint32_t>(strata.size()));
    counts_.resize(totals_.size());
    held_.resize(totals_.size() * n_parts);
  }

  // Takes up the group whose rows have these strata.
  void weigh(Span<const std::uint32_t> strata) {
    fractions_.clear();
    for (const std::uint32_t stratum : strata) ++counts_[stratum];
    for (const std::uint32_t stratum : strata) {
      if (counts_[stratum] > 0) note(stratum, std::exchange(counts_[stratum], 0));
    }
    note(totals_.size() - 1, strata.size());
  }

  // Half of the rise in the part's sum of squared fractions, were it to take the group.
  double rise(std::size_t part) const {
    double sum = 0;
    for (const auto& [stratum, fraction] : fractions_) {
      sum += fraction * (held_[stratum * n_parts_ + part] + fraction / 2);
    }
    return sum;
  }

  void give_to(std::size_t part) {
    for (const auto& [stratum, fraction] : fractions_) held_[stratum * n_parts_ + part] += fraction;
  }

  bool is_empty(std::size_t part) const { return held_[held_.size() - n_parts_ + part] == 0; }

 private:
  void note(std::size_t stratum, std::size_t count) {
    fractions_.emplace_back(stratum, static_cast<double>(count) / totals_[stratum]);
  }

  std::vector<std::uint32_t> totals_;  // by stratum, and then of all rows
  std::size_t n_parts_;
  std::vector<std::uint32_t> counts_;  // zero between groups
  std::vector<double> held_;           // fractions, by stratum and then part
  std::vector<std::pair<std::size_t, double>> fractions_;
};

}  // namespace

std::vector<std::uint32_t> deal_groups(const GroupedRows& rows, Span<const double> shares,
                                       std::vector<std::uint32_t> candidates) {
  const std::vector<std::uint32_t> sizes = tally(rows.turns);
  const std::vector<std::uint32_t> line = line_up(rows, sizes);
  Ledger ledger(rows.strata, shares.size());
  std::vector<std::uint32_t> parts(sizes.size());
  std::size_t n_empty = shares.size();
  std::size_t start = 0;
  for (std::size_t turn = 0; turn < sizes.size(); start += sizes[turn++]) {
    if (sizes.size() - turn <= n_empty) {
      const auto is_taken = [&](std::uint32_t part) { return !ledger.is_empty(part); };
      candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_taken),
                       candidates.end());
    }
    ledger.weigh({line.data() + start, sizes[turn]});
    parts[turn] = *std::min_element(candidates.begin(), candidates.end(), [&](auto a, auto b) {
      return ledger.rise(a) / shares[a] < ledger.rise(b) / shares[b];
    });
    if (ledger.is_empty(parts[turn])) --n_empty;
    ledger.give_to(parts[turn]);
  }
  return parts;
}

}  // namespace arboleda
