// Let each variable be known with probability t, independently. A Shapley value is the integral
// over t of the rise in the expected score with that variable's own probability (Owen, 1972). The
// integrand is a polynomial, so Gaussian quadrature is exact.
//
// At a split, let r be the left child's share of the weight, and w the product of the shares of the
// earlier branches on its variable. If the row took all of those branches, the variable is known
// with probability u = t / (t + (1 - t) w), given that the split is reached. So the walk goes left
// with probability r + u pull, where pull is 1 - r if the row goes left and -r if not. If the row
// strayed, only a walk that does not know the variable gets here, and pull is 0. The split gives
// its variable the integral of
//
//   pull * du/dt * P(the split is reached) * (E[score | left] - E[score | right]).
//
// The chance of reaching a split is passed down and the expected scores up, in one traversal. Both
// are bounded and nothing is divided by them, so depth costs no accuracy. Every row visits every
// split, so rows ride in vector lanes.

#include "core/explain/shap.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/base/buffer.h"
#include "core/base/simd.h"
#include "core/explain/quadrature.h"
#include "core/explain/shap_plan.h"

namespace arboleda {
namespace {

constexpr std::size_t kMaxRows = 16;
constexpr std::size_t kMaxPoints = 16;  // in one traversal, which bounds the memory of a level
constexpr std::size_t kStepsPerCheckpoint = 1 << 12;

struct alignas(kCacheLine) ByRow {
  std::array<double, kMaxRows> at;
};

// The step that is open at one depth.
struct Level {
  ByRow pull;
  std::array<double, kMaxPoints> known;  // u
  std::array<double, kMaxPoints> slope;  // du/dt, times the point's weight
  const ShapStep* step;
};

// The vector types for a lone row.
struct OneLane {
  using Doubles = double;
  static constexpr std::size_t kDoubles = 1;
};

struct Workspace {
  explicit Workspace(const Table& table) : planner(table) {}

  Span<const QuadraturePoint> rule(std::size_t n_points) {
    std::vector<QuadraturePoint>& points = scratch(rules, n_points + 1)[n_points];
    if (points.size() != n_points) points = gauss_legendre(n_points);
    return points;
  }

  ShapPlanner planner;
  std::vector<std::vector<QuadraturePoint>> rules;  // by size
  std::vector<Level> levels;
  std::vector<ByRow> took;      // by ShapStep::branch(): 1 if the row took it and the earlier ones
  std::vector<ByRow> reach;     // by depth and point
  std::vector<ByRow> expected;  // by ShapStep::branch() and point; a leaf fills only the first
};

// One traversal, for as many rows as kVectors vectors hold.
template <class Vectors, std::size_t kVectors>
class Traversal {
 public:
  static constexpr std::size_t kRows = kVectors * Vectors::kDoubles;

  Traversal(const Summand& tree, const Table& table, std::size_t begin, std::size_t end,
            Span<const QuadraturePoint> points, double* contributions, Workspace& work)
      : tree_(tree),
        table_(table),
        begin_(begin),
        n_rows_(std::min(kRows, end - begin)),
        points_(points),
        contributions_(contributions + begin),
        work_(work) {}

  ARBOLEDA_INLINE void run(const ShapPlan& plan) {
    work_.took[ShapStep::kNoEarlier].at.fill(1);
    std::uint32_t n_open = 0;
    for (const ShapStep *step = plan.steps.data(), *end = step + plan.steps.size();; ++step) {
      while (n_open > (step == end ? 0 : step->depth)) close(work_.levels[--n_open]);
      if (step == end) return;
      open(*step, work_.levels[n_open++]);
    }
  }

 private:
  using Doubles = typename Vectors::Doubles;
  using Block = std::array<Doubles, kVectors>;

  // Calls visit(vector, its first row).
  template <class Visit>
  ARBOLEDA_INLINE static void for_each_vector(const Visit& visit) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) visit(v, v * Vectors::kDoubles);
  }

  std::size_t n_rows() const { return kRows == 1 ? 1 : n_rows_; }
  ByRow* reach(std::uint32_t depth) const { return &work_.reach[depth * points_.size()]; }
  ByRow* expected(std::uint32_t branch) const { return &work_.expected[branch * points_.size()]; }

  ARBOLEDA_INLINE void open(const ShapStep& step, Level& level) {
    level.step = &step;
    ByRow& goes_left = work_.took[ShapStep::branch(step.depth, 0)];
    const std::uint32_t node = step.fork.node();
    for (std::size_t i = 0; i < n_rows(); ++i) {
      goes_left.at[i] = step.asks_if_stops ? tree_.next(node, table_, begin_ + i) == node
                                           : step.fork.sends_left(tree_, table_, begin_ + i);
    }
    for (std::size_t q = 0; q < points_.size(); ++q) {
      const double t = points_[q].at;
      const double inverse = 1 / (t + (1 - t) * step.cover);
      level.known[q] = t * inverse;
      level.slope[q] = points_[q].weight * step.cover * inverse * inverse;
    }
    set_reach(step);
    for_each_vector([&](std::size_t /*v*/, std::size_t row) ARBOLEDA_INLINE {
      Doubles on_course, left;
      load(on_course, &work_.took[step.earlier].at[row]);
      load(left, &goes_left.at[row]);
      store(&level.pull.at[row], on_course * (left - step.left_share));
      store(&goes_left.at[row], on_course * left);
      store(&work_.took[ShapStep::branch(step.depth, 1)].at[row], on_course * (1 - left));
      for (const std::uint32_t side : {0, 1}) {
        store(&expected(ShapStep::branch(step.depth, side))->at[row],
              Doubles{} + step.leaf_value[side]);
      }
    });
  }

  ARBOLEDA_INLINE void set_reach(const ShapStep& step) {
    ByRow* const own = reach(step.depth);
    if (step.depth == 0) {
      for (std::size_t q = 0; q < points_.size(); ++q) own[q].at.fill(1);
      return;
    }
    const Level& parent = work_.levels[step.depth - 1];
    const ByRow* const above = reach(step.depth - 1);
    const double share = step.side == 0 ? parent.step->left_share : 1 - parent.step->left_share;
    const double sign = 1 - 2 * step.side;
    Block pull;
    for_each_vector([&](std::size_t v, std::size_t row) ARBOLEDA_INLINE {
      load(pull[v], &parent.pull.at[row]);
      pull[v] *= sign;
    });
    for (std::size_t q = 0, n_points = points_.size(); q < n_points; ++q) {
      const double known = parent.known[q];
      for_each_vector([&](std::size_t v, std::size_t row) ARBOLEDA_INLINE {
        Doubles chance;
        load(chance, &above[q].at[row]);
        store(&own[q].at[row], chance * (share + known * pull[v]));
      });
    }
  }

  ARBOLEDA_INLINE void close(const Level& level) {
    const ShapStep& step = *level.step;
    const ByRow* const chances = reach(step.depth);
    const ByRow* lefts = expected(ShapStep::branch(step.depth, 0));
    const ByRow* rights = expected(ShapStep::branch(step.depth, 1));
    ByRow* const own = expected(step.depth == 0 ? 0 : ShapStep::branch(step.depth - 1, step.side));
    const double share = step.left_share;
    const std::size_t left_stride = step.has_leaf[0] ? 0 : 1;
    const std::size_t right_stride = step.has_leaf[1] ? 0 : 1;
    Block pull, integral;
    for_each_vector([&](std::size_t v, std::size_t row) ARBOLEDA_INLINE {
      load(pull[v], &level.pull.at[row]);
      integral[v] = Doubles{};
    });
    for (std::size_t q = 0, n_points = points_.size(); q < n_points; ++q) {
      const double known = level.known[q], slope = level.slope[q];
      for_each_vector([&](std::size_t v, std::size_t row) ARBOLEDA_INLINE {
        Doubles chance, left, right;
        load(chance, &chances[q].at[row]);
        load(left, &lefts->at[row]);
        load(right, &rights->at[row]);
        const Doubles gap = left - right;
        integral[v] += slope * chance * gap;
        store(&own[q].at[row], right + (share + known * pull[v]) * gap);
      });
      lefts += left_stride;
      rights += right_stride;
    }
    ByRow given;
    for_each_vector([&](std::size_t v, std::size_t row)
                        ARBOLEDA_INLINE { store(&given.at[row], pull[v] * integral[v]); });
    double* const totals = contributions_ + step.variable * table_.n_rows;
    for (std::size_t i = 0; i < n_rows(); ++i) totals[i] += given.at[i];
  }

  const Summand& tree_;
  const Table& table_;
  std::size_t begin_;
  std::size_t n_rows_;
  Span<const QuadraturePoint> points_;
  double* contributions_;
  Workspace& work_;
};

// Adds one tree's values for one output to a matrix of rows by variables.
template <class Vectors>
ARBOLEDA_INLINE inline void add_values(const ShapPlan& plan, const Table& table, std::size_t begin,
                                       std::size_t end, double* contributions, Workspace& work) {
  using Wide = Traversal<Vectors, 4>;
  using Narrow = Traversal<Vectors, 1>;
  static_assert(Wide::kRows <= kMaxRows);
  const Summand& tree = *plan.summand;
  const Span<const QuadraturePoint> rule = work.rule(plan.n_points);
  for (std::size_t first = 0; first < rule.size(); first += kMaxPoints) {
    const auto points = rule.subspan(first, std::min(kMaxPoints, rule.size() - first));
    const std::size_t n_branches = 1 + 2 * plan.n_levels;
    scratch(work.levels, plan.n_levels);
    scratch(work.took, n_branches);
    scratch(work.reach, plan.n_levels * points.size());
    scratch(work.expected, n_branches * points.size());
    std::size_t row = begin;
    for (; row + Narrow::kRows < end; row += Wide::kRows) {
      Wide(tree, table, row, end, points, contributions, work).run(plan);
    }
    if (row + 1 == end) {
      Traversal<OneLane, 1>(tree, table, row, end, points, contributions, work).run(plan);
    } else if (row < end) {
      Narrow(tree, table, row, end, points, contributions, work).run(plan);
    }
  }
}

}  // namespace

std::vector<double> shap(const TreeSum& sum, const Table& table,
                         Span<const std::optional<std::uint32_t>> outputs,
                         Span<double> contributions, const Execution& execution) {
  std::vector<double> baselines(outputs.size());
  PerWorker<Workspace> workspaces(execution);
  using Plans = std::vector<ShapPlan>;  // by output
  const auto prepare = [&](Plans& plans, const Summand& summand, const Execution& task) {
    plans.resize(outputs.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      workspaces.of(task, table).planner.make(plans[k], summand, outputs[k]);
    }
  };
  const auto apply = [&](const Plans& plans, std::size_t begin, std::size_t end,
                         const Execution& task) {
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      const ShapPlan& plan = plans[k];
      if (begin == 0) baselines[k] += plan.baseline;
      if (plan.steps.size() >= kStepsPerCheckpoint) task.checkpoint();
      double* const matrix = contributions.data() + k * table.n_rows * table.n_columns();
      with_vectors(task.vector_path(), [&](auto vectors) ARBOLEDA_INLINE {
        add_values<decltype(vectors)>(plan, table, begin, end, matrix, workspaces.of(task, table));
      });
    }
  };
  apply_trees<Plans>(sum, table.n_rows, execution, prepare, apply);
  return baselines;
}

}  // namespace arboleda
