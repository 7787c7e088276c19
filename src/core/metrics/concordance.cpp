#include "core/metrics/concordance.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/radix_sort.h"

namespace arboleda {
namespace {

// The rows from the highest value down.
Buffer<Keyed> falling(Span<const double> values) {
  Buffer<Keyed> sorted, buffer;
  sorted.reserve(values.size());
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    sorted.push_back({sort_key(-values[row]), row});
  }
  radix_sort(sorted, buffer);
  return sorted;
}

// Weights by rank, with their running totals (Fenwick 1994).
class RankedWeights {
 public:
  explicit RankedWeights(std::size_t n_ranks) : own_(n_ranks), sums_(n_ranks + 1) {}

  void add(std::size_t rank, double weight) {
    total_ += weight;
    own_[rank] += weight;
    for (std::size_t i = rank + 1; i < sums_.size(); i += i & (0 - i)) sums_[i] += weight;
  }

  double total() const { return total_; }

  // The weight at earlier ranks, and half of that at this one.
  double before(std::size_t rank) const {
    double sum = own_[rank] / 2;
    for (std::size_t i = rank; i > 0; i &= i - 1) sum += sums_[i];
    return sum;
  }

 private:
  double total_ = 0;
  std::vector<double> own_;
  std::vector<double> sums_;
};

// Goes back in time. An event is paired with the rows then at risk, and a row with the events that
// are passed while it is at risk: the difference between those passed at its two ends.
class PairSweep {
 public:
  explicit PairSweep(const FollowedRows& rows)
      : rows_(rows),
        ranks_(rows.risks.size()),
        at_risk_(ranks_.size()),
        events_(ranks_.size()),
        pairs_{std::vector<double>(ranks_.size()), std::vector<double>(ranks_.size())} {
    const Buffer<Keyed> riskiest = falling(rows.risks);
    for (std::uint32_t i = 0, first = 0; i < riskiest.size(); ++i) {
      if (riskiest[i].key != riskiest[first].key) first = i;
      ranks_[riskiest[i].index] = first;
    }
  }

  PairWeights run() && {
    const Buffer<Keyed> exits = falling(rows_.exits);
    const Buffer<Keyed> entries = falling(rows_.entries);
    std::size_t n_left = 0;
    for (std::size_t begin = 0, end = 0; begin < exits.size(); begin = end) {
      while (end < exits.size() && exits[end].key == exits[begin].key) ++end;
      for (; n_left < entries.size() && entries[n_left].key <= exits[begin].key; ++n_left) {
        cross(entries[n_left].index, -1);
      }
      pass_exits({&exits[begin], end - begin});
    }
    for (; n_left < ranks_.size(); ++n_left) {
      cross(entries.empty() ? n_left : std::size_t{entries[n_left].index}, -1);
    }
    return std::move(pairs_);
  }

 private:
  double weight(std::size_t row) const { return rows_.weights.empty() ? 1 : rows_.weights[row]; }

  void pass_exits(Span<const Keyed> tied) {
    const auto for_each_with = [&](double status, const auto& visit) {
      for (const Keyed& exit : tied) {
        if (rows_.statuses[exit.index] == status) visit(std::size_t{exit.index});
      }
    };
    for_each_with(0, [&](std::size_t row) { cross(row, 1); });
    for_each_with(1, [&](std::size_t row) {
      pairs_.all[row] += weight(row) * at_risk_.total();
      pairs_.agreeing[row] += weight(row) * (at_risk_.total() - at_risk_.before(ranks_[row]));
      events_.add(ranks_[row], weight(row));
    });
    for_each_with(1, [&](std::size_t row) { cross(row, 1); });
  }

  // Into the rows at risk if `sign` is 1, and out of them if it is -1.
  void cross(std::size_t row, double sign) {
    const double change = sign * weight(row);
    at_risk_.add(ranks_[row], change);
    pairs_.all[row] -= change * events_.total();
    pairs_.agreeing[row] -= change * events_.before(ranks_[row]);
  }

  const FollowedRows& rows_;
  std::vector<std::uint32_t> ranks_;  // by row, from the highest risk down
  RankedWeights at_risk_;
  RankedWeights events_;
  PairWeights pairs_;
};

}  // namespace

PairWeights weigh_pairs(const FollowedRows& rows) { return PairSweep(rows).run(); }

}  // namespace arboleda
