#include "core/split/question.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arboleda {

double Projection::of(const Table& table, std::size_t row) const {
  double sum = 0;
  for (const Term& term : terms) {
    const double part = term.coefficient * (table.at(row, term.variable) - term.centre);
    sum += kind == Kind::kBall ? part * part : part;
  }
  return kind == Kind::kBall ? std::sqrt(sum) : sum;
}

Side Question::side(const Table& table, std::size_t row) const {
  const double value = projection() ? projection()->of(table, row) : table.at(row, variable);
  if (std::isnan(value)) return Side::kUnknown;
  bool left = value < cut;
  if (const Subset* levels = subset()) {
    left = std::binary_search(levels->left.begin(), levels->left.end(), value);
    if (!left && !std::binary_search(levels->right.begin(), levels->right.end(), value)) {
      return Side::kUnknown;
    }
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
