#include "core/split/resolver.h"

#include <cmath>
#include <cstddef>

#include "core/base/numbers.h"

namespace arboleda {

double Resolver::cut_between_values(double low, double high) const {
  if (std::isnan(low)) return -kInfinity;
  return rules_.short_cuts ? short_cut_between(low, high) : cut_between(low, high);
}

double Resolver::cut_of(std::uint32_t variable, const Threshold& threshold) const {
  const Table& table = coded_.table();
  return cut_between_values(table.at(threshold.left_row(), variable),
                            table.at(threshold.right_row(), variable));
}

Split Resolver::resolve(const Finding& finding, Cases cases, Span<Side> sides) {
  Split split = finding.split;
  Question& question = split.question;
  if (question.subset() != nullptr) {
    place_levels(split, cases, sides);
    return split;
  }
  if (question.projection() == nullptr && !rules_.random_cuts) {
    // A case without weight has no say in the cut, and may lie anywhere between the neighbours.
    const CodeColumn column = coded_.column(question.variable);
    Threshold threshold(finding.code, split.missing);
    bool all_have_weight = true;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      prefetch_ahead(column, cases, i);
      const Code code = column[cases[i].row];
      if (cases[i].weight > 0) {
        const Side side = threshold.place(code, cases[i].row);
        sides[i] = code == kMissingCode ? split.missing : side;
      } else {
        all_have_weight = false;
      }
    }
    question.cut = cut_of(question.variable, threshold);
    if (all_have_weight) return split;
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Side side = question.side(coded_.table(), cases[i].row);
    sides[i] = side == Side::kUnknown ? split.missing : side;
  }
  return split;
}

void Resolver::place_levels(const Split& split, Cases cases, Span<Side> sides) {
  const std::uint32_t variable = split.question.variable;
  const std::size_t n_codes = coded_.coding(variable).largest + std::size_t{1};
  if (side_of_level_.size() < n_codes) side_of_level_.resize(n_codes, Side::kUnknown);
  Side* const side_of = side_of_level_.data();
  const auto mark = [&](Side left, Side right) {
    for (const Code level : split.question.subset()->left) side_of[level] = left;
    for (const Code level : split.question.subset()->right) side_of[level] = right;
  };
  mark(Side::kLeft, Side::kRight);
  side_of[kMissingCode] = split.missing;
  const CodeColumn column = coded_.column(variable);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    prefetch_ahead(column, cases, i);
    sides[i] = side_of[column[cases[i].row]];
  }
  mark(Side::kUnknown, Side::kUnknown);
}

}  // namespace arboleda
