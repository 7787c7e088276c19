#ifndef ARBOLEDA_CORE_SPLIT_QUESTION_H
#define ARBOLEDA_CORE_SPLIT_QUESTION_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "core/data/table.h"

namespace arboleda {

enum class Side : std::uint8_t { kLeft, kRight, kUnknown };

inline Side opposite(Side side) {
  if (side == Side::kUnknown) return side;
  return side == Side::kLeft ? Side::kRight : Side::kLeft;
}

// The levels of a factor that go each way, in increasing order. Any other level has no side.
struct Subset {
  std::vector<std::uint32_t> left;
  std::vector<std::uint32_t> right;
};

// A number made of several variables. With d the terms coefficient * (x - centre), it is the sum of
// d for a hyperplane and the Euclidean length of d for a ball.
struct Projection {
  enum class Kind : std::uint8_t { kHyperplane, kBall };
  struct Term {
    std::uint32_t variable;
    double centre;
    double coefficient;
  };

  Kind kind = Kind::kHyperplane;
  std::vector<Term> terms;

  // NaN if any of its variables is missing.
  double of(const Table& table, std::size_t row) const;
};

using Shape = std::variant<Subset, Projection>;

// What a split asks of a row: which side its level is on, or whether its value, of `variable` or
// of a projection, is below `cut` and so goes left.
struct Question {
  std::uint32_t variable = 0;
  bool reversed = false;  // whether the sides are swapped
  double cut = 0;
  std::shared_ptr<const Shape> shape;  // none for a plain threshold

  const Subset* subset() const { return std::get_if<Subset>(shape.get()); }
  const Projection* projection() const { return std::get_if<Projection>(shape.get()); }

  Side side(const Table& table, std::size_t row) const;

  template <class Visit>
  void for_each_variable(const Visit& visit) const {
    if (projection() == nullptr) return visit(variable);
    for (const Projection::Term& term : projection()->terms) visit(term.variable);
  }
};

struct Split {
  Question question;
  double gain = 0;                // divided by the variable's cost
  std::uint32_t count = 0;        // the size of the sample on which it was scored
  Side missing = Side::kUnknown;  // for rows that the question cannot place
};

// A cut that parts two neighbouring values, low < cut <= high: their midpoint, if there is one.
double cut_between(double low, double high);

// The same, moved to single precision when that keeps it near the middle of the gap.
double short_cut_between(double low, double high);

}  // namespace arboleda

#endif
