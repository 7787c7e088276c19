#ifndef ARBOLEDA_CORE_SPLIT_QUESTION_H
#define ARBOLEDA_CORE_SPLIT_QUESTION_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "core/base/numbers.h"
#include "core/data/table.h"
#include "core/outcome/cases.h"

namespace arboleda {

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
    double share = 0;  // of the credit for the split; known only while the tree is being made
  };

  Kind kind = Kind::kHyperplane;
  std::vector<Term> terms;

  // The value for a row, given term_at(i) for each term, so that a packed tree need not unpack it.
  // A missing value stands at its term's centre. NaN if all are missing, or infinities cancel.
  template <class TermAt>
  static double of(Kind kind, std::size_t n_terms, const TermAt& term_at, const Table& table,
                   std::size_t row) {
    double sum = 0;
    bool is_known = false;
    for (std::size_t i = 0; i < n_terms; ++i) {
      const Term term = term_at(i);
      const double part = term.coefficient * (table.at(row, term.variable) - term.centre);
      if (std::isnan(part)) continue;
      is_known = true;
      sum += kind == Kind::kBall ? part * part : part;
    }
    if (!is_known) return kNaN;
    return kind == Kind::kBall ? std::sqrt(sum) : sum;
  }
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
