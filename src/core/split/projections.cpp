#include "core/split/projections.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "core/base/linear_algebra.h"

namespace arboleda {
namespace {

// This bounds the regression, whose cost is cubic, however wide the table.
constexpr std::size_t kMaxTerms = 32;

// The ridge penalty in cases of average mass: it steadies small nodes and fades in large ones.
constexpr double kPenaltyCases = 4;

// A term is dropped if it matters less than this, as a share of the one that matters most.
constexpr double kFaintInPlane = 0.1;
constexpr double kFaintInBall = 0.25;

// What a projection might set apart.
struct Groups {
  Groups(const Sample& sample, const Outcome& outcome)
      : masses(outcome.masses(sample.cases)),
        memberships(masses.size()),
        size(outcome.group(sample, memberships)) {
    for (std::size_t i = 0; i < masses.size(); ++i) {
      mass += masses[i];
      for (std::size_t g = 0; g < size; ++g) totals[g] += masses[i] * memberships[i][g];
    }
  }

  std::vector<double> masses;        // by case
  std::vector<ByGroup> memberships;  // by case
  std::size_t size;
  double mass = 0;
  ByGroup totals{};  // of mass times membership
};

// A variable standardised within the node, with each group's moments in those units. A value that
// is missing or infinite stands at the centre.
struct Axis {
  std::uint32_t variable;
  double centre;
  double scale;
  ByGroup mean{};
  ByGroup mean_square{};

  double standard(double value) const {
    return std::isfinite(value) ? (value - centre) * scale : 0;
  }
};

// None if the values do not vary.
std::optional<Axis> describe(std::uint32_t variable, Span<const double> values,
                             const Groups& groups) {
  const double* const first =
      std::find_if(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
  if (first == values.end()) return std::nullopt;
  // Sums are taken from the first value, so that equal values have a spread of exactly zero.
  Axis axis{variable, *first, 1};
  double mass = 0, sum = 0, squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    mass += std::isfinite(values[i]) ? groups.masses[i] : 0;
    sum += groups.masses[i] * axis.standard(values[i]);
  }
  axis.centre += sum / mass;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double deviation = axis.standard(values[i]);
    const double weighted = groups.masses[i] * deviation;
    squares += weighted * deviation;
    for (std::size_t g = 0; g < kMaxGroups; ++g) {
      axis.mean[g] += groups.memberships[i][g] * weighted;
      axis.mean_square[g] += groups.memberships[i][g] * weighted * deviation;
    }
  }
  axis.scale = std::sqrt(groups.mass / squares);
  if (!std::isnormal(axis.scale)) return std::nullopt;
  for (std::size_t g = 0; g < groups.size; ++g) {
    axis.mean[g] *= axis.scale / groups.totals[g];
    axis.mean_square[g] *= axis.scale * axis.scale / groups.totals[g];
  }
  return axis;
}

// The terms that matter, by their `share`, the greatest first. The shares then add up to 1.
std::vector<Projection::Term> leading_terms(std::vector<Projection::Term> terms, double faint) {
  double greatest = 0;
  for (const Projection::Term& term : terms) greatest = std::max(greatest, term.share);
  const auto is_faint = [&](const Projection::Term& term) {
    return !(term.share > faint * greatest);
  };
  terms.erase(std::remove_if(terms.begin(), terms.end(), is_faint), terms.end());
  std::sort(terms.begin(), terms.end(), [](const auto& a, const auto& b) {
    return a.share != b.share ? a.share > b.share : a.variable < b.variable;
  });
  terms.resize(std::min(terms.size(), kMaxTerms));
  double total = 0;
  for (const Projection::Term& term : terms) total += term.share;
  for (Projection::Term& term : terms) term.share /= total;
  return terms;
}

// The axes along which the groups' means lie farthest apart.
std::vector<Axis> most_telling(std::vector<Axis> axes, const Groups& groups) {
  if (axes.size() <= kMaxTerms) return axes;
  const auto spread = [&](const Axis& axis) {
    double sum = 0;
    for (std::size_t g = 0; g < groups.size; ++g) {
      if (groups.totals[g] > 0) sum += groups.totals[g] * axis.mean[g] * axis.mean[g];
    }
    return sum;
  };
  std::stable_sort(axes.begin(), axes.end(),
                   [&](const Axis& a, const Axis& b) { return spread(a) > spread(b); });
  axes.resize(kMaxTerms);
  return axes;
}

void add_hyperplanes(const Table& table, Cases cases, const Groups& groups,
                     const std::vector<Axis>& axes, std::vector<Projection>& projections) {
  std::vector<double> points, targets;
  points.reserve(cases.size() * axes.size());
  targets.reserve(cases.size() * groups.size);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const Axis& axis : axes) {
      points.push_back(axis.standard(table.at(cases[i].row, axis.variable)));
    }
    const ByGroup& of = groups.memberships[i];
    if (groups.size == 2) {
      targets.push_back(of[0] - of[1]);  // two groups need one direction
    } else {
      targets.insert(targets.end(), of.data(), of.data() + groups.size);
    }
  }
  const double penalty = kPenaltyCases * groups.mass / static_cast<double>(cases.size());
  const std::vector<double> slopes = ridge_coefficients(points, groups.masses, targets, penalty);
  for (std::size_t first = 0; first < slopes.size(); first += axes.size()) {
    std::vector<Projection::Term> terms(axes.size());
    for (std::size_t j = 0; j < axes.size(); ++j) {
      const double slope = slopes[first + j];
      terms[j] = {axes[j].variable, axes[j].centre, slope * axes[j].scale, std::abs(slope)};
    }
    terms = leading_terms(std::move(terms), kFaintInPlane);
    // With one term, it would be a threshold.
    if (terms.size() > 1) projections.push_back({Projection::Kind::kHyperplane, std::move(terms)});
  }
}

// A term matters by how much nearer to the group's centre the group is than the whole node, in
// mean squared distance along that axis.
void add_balls(const Groups& groups, const std::vector<Axis>& axes,
               std::vector<Projection>& projections) {
  for (std::size_t g = 0; g < groups.size; ++g) {
    std::vector<Projection::Term> terms(axes.size());
    for (std::size_t j = 0; j < axes.size(); ++j) {
      const Axis& axis = axes[j];
      const double offset = axis.mean[g];
      const double nearer = (1 + offset * offset) - (axis.mean_square[g] - offset * offset);
      terms[j] = {axis.variable, axis.centre + offset / axis.scale, axis.scale, nearer};
    }
    terms = leading_terms(std::move(terms), kFaintInBall);
    if (!terms.empty()) projections.push_back({Projection::Kind::kBall, std::move(terms)});
  }
}

}  // namespace

std::vector<Projection> propose_projections(const Table& table, const Sample& sample,
                                            Span<const std::uint32_t> variables,
                                            const SplitRules& rules, const Outcome& outcome) {
  const Groups groups(sample, outcome);
  std::vector<Axis> axes;
  axes.reserve(variables.size());
  std::vector<double> values(sample.cases.size());
  for (const std::uint32_t variable : variables) {
    if (table.is_factor(variable) || rules.direction(variable) != 0) continue;
    if (!rules.stands_alone.empty() && rules.stands_alone[variable]) continue;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = table.at(sample.cases[i].row, variable);
    }
    if (const std::optional<Axis> axis = describe(variable, values, groups)) axes.push_back(*axis);
  }
  std::vector<Projection> projections;
  if (rules.hyperplanes && axes.size() > 1) {
    add_hyperplanes(table, sample.cases, groups, most_telling(axes, groups), projections);
  }
  if (rules.balls) add_balls(groups, axes, projections);
  return projections;
}

}  // namespace arboleda
