#include "core/split/resolver.h"

#include <cmath>
#include <cstddef>

#include "core/split/batch.h"

namespace arboleda {
namespace {

template <class CodeOf>
Neighbours place_by_codes(const Finding& finding, Cases cases, Side* sides, const CodeOf code_of) {
  const Code cut = finding.code;
  const auto missing = static_cast<Code>(finding.split.missing);
  Neighbours neighbours(cut);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Code code = code_of(i);
    neighbours.see(code, cases[i].row);
    const Code if_missing = missing & (0 - static_cast<Code>(code == kMissingCode));
    sides[i] = static_cast<Side>(static_cast<Code>(code > cut) | if_missing);
  }
  return neighbours;
}

}  // namespace

Neighbours Resolver::place(const Finding& finding, Cases cases, const Code* codes,
                           Span<Side> sides) const {
  if (codes != nullptr) {
    return place_by_codes(finding, cases, sides.data(),
                          [=](std::size_t i) { return codes[i * kLanes]; });
  }
  const CodeColumn column = coded_.column(finding.split.question.variable);
  return place_by_codes(finding, cases, sides.data(),
                        [=](std::size_t i) { return column[cases[i].row]; });
}

double Resolver::cut_between_values(double low, double high) const {
  if (std::isnan(low)) return -std::numeric_limits<double>::infinity();
  return rules_.short_cuts ? short_cut_between(low, high) : cut_between(low, high);
}

double Resolver::cut_between_rows(std::uint32_t variable, const Neighbours& rows) const {
  const double* values = coded_.table().columns[variable];
  return cut_between_values(values[rows.left_row()], values[rows.right_row()]);
}

Split Resolver::resolve(const Finding& finding, Cases cases, Span<Side> sides) {
  Split split = finding.split;
  Question& question = split.question;
  if (question.subset() != nullptr) {
    place_levels(split, cases, sides);
    return split;
  }
  if (question.projection() == nullptr) {
    if (std::all_of(cases.begin(), cases.end(), [](const Case& one) { return one.weight > 0; })) {
      question.cut = cut_between_rows(question.variable, place(finding, cases, nullptr, sides));
      return split;
    }
    // A case without weight has no say in the cut, and may lie anywhere between the neighbours.
    const CodeColumn column = coded_.column(question.variable);
    Neighbours neighbours(finding.code);
    for (const Case& one : cases) {
      if (one.weight > 0) neighbours.see(column[one.row], one.row);
    }
    question.cut = cut_between_rows(question.variable, neighbours);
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
  for (std::size_t i = 0; i < cases.size(); ++i) sides[i] = side_of[column[cases[i].row]];
  mark(Side::kUnknown, Side::kUnknown);
}

}  // namespace arboleda
