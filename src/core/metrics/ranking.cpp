#include "core/metrics/ranking.h"

#include <cstdint>

namespace arboleda {
namespace {

// A row's class travels in the lowest bit of its index, which spares the sweep a cache miss a row.
std::uint32_t pack(std::size_t row, bool is_positive) {
  return static_cast<std::uint32_t>(row << 1) | static_cast<std::uint32_t>(is_positive);
}
std::uint32_t row_of(const Keyed& item) { return item.index >> 1; }
bool is_positive(const Keyed& item) { return (item.index & 1) != 0; }

}  // namespace

Ranking::Ranking(const ScoredRows& rows) : rows_(rows) {
  ranked_.reserve(rows.scores.size());
  for (std::size_t row = 0; row < rows.scores.size(); ++row) {
    ranked_.push_back({sort_key(-rows.scores[row]), pack(row, rows.is_positive[row] != 0)});
  }
  Buffer<Keyed> buffer;
  radix_sort(ranked_, buffer);
}

template <class Visit>
ClassWeights Ranking::for_each_tie(Visit visit) const {
  const Span<const Keyed> ranked(ranked_);
  ClassWeights through;
  for (std::size_t begin = 0, end = 0; begin < ranked.size(); begin = end) {
    const ClassWeights above = through;
    for (; end < ranked.size() && ranked[end].key == ranked[begin].key; ++end) {
      const double weight = rows_.weights.empty() ? 1.0 : rows_.weights[row_of(ranked[end])];
      const double positive = weight * static_cast<double>(is_positive(ranked[end]));
      through.positive += positive;
      through.negative += weight - positive;
    }
    visit(ranked.subspan(begin, end - begin), above, through);
  }
  return through;
}

double Ranking::area_under_curve() const {
  double twice_area = 0;
  const ClassWeights total =
      for_each_tie([&](Span<const Keyed>, ClassWeights above, ClassWeights through) {
        twice_area += (through.negative - above.negative) * (above.positive + through.positive);
      });
  return twice_area / (2 * total.positive * total.negative);
}

Tally Ranking::tally() const {
  Tally tally;
  for (auto* column : {&tally.scores, &tally.positives, &tally.negatives}) {
    column->reserve(ranked_.size());
  }
  for_each_tie([&](Span<const Keyed> members, ClassWeights, ClassWeights through) {
    tally.scores.push_back(rows_.scores[row_of(members[0])]);
    tally.positives.push_back(through.positive);
    tally.negatives.push_back(through.negative);
  });
  return tally;
}

void Ranking::placements(Span<double> shares) const {
  const ClassWeights total = for_each_tie([](Span<const Keyed>, ClassWeights, ClassWeights) {});
  for_each_tie([&](Span<const Keyed> members, ClassWeights above, ClassWeights through) {
    const double negatives_below = 1 - (above.negative + through.negative) / (2 * total.negative);
    const double positives_above = (above.positive + through.positive) / (2 * total.positive);
    for (const Keyed& item : members) {
      shares[row_of(item)] = is_positive(item) ? negatives_below : positives_above;
    }
  });
}

}  // namespace arboleda
