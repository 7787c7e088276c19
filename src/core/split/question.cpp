#include "core/split/question.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arboleda {
namespace {

// A binary search with no branch on the level, which a processor could not predict.
bool contains(const std::vector<std::uint32_t>& sorted, std::uint32_t level) {
  if (sorted.empty()) return false;
  const std::uint32_t* first = sorted.data();
  for (std::size_t size = sorted.size(); size > 1; size -= size / 2) {
    first += size / 2 * static_cast<std::size_t>(first[size / 2] <= level);
  }
  return *first == level;
}

}  // namespace

double Projection::of(const Table& table, std::size_t row) const {
  return of(
      kind, terms.size(), [this](std::size_t i) { return terms[i]; }, table, row);
}

Side Question::side(const Table& table, std::size_t row) const {
  const double value = projection() ? projection()->of(table, row) : table.at(row, variable);
  if (std::isnan(value)) return Side::kUnknown;
  bool left = value < cut;
  if (const Subset* levels = subset()) {
    const auto level = static_cast<std::uint32_t>(value);
    left = contains(levels->left, level);
    if (left == contains(levels->right, level)) return Side::kUnknown;
  }
  return left != reversed ? Side::kLeft : Side::kRight;
}

double cut_between(double low, double high) {
  // Halving first cannot overflow. Next to -Inf, every finite value belongs on the right.
  const double middle = std::max(std::numeric_limits<double>::lowest(), low / 2 + high / 2);
  return middle > low ? middle : high;
}

double short_cut_between(double low, double high) {
  const double cut = cut_between(low, high);
  if (std::abs(cut) > std::numeric_limits<float>::max()) return cut;
  const double rounded = static_cast<float>(cut);
  return std::abs(rounded - cut) < (high - low) / 8 ? rounded : cut;
}

}  // namespace arboleda
