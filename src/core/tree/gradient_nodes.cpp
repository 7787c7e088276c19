#include "core/tree/gradient_nodes.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// A node with fewer rows is not worth sharing.
constexpr std::uint32_t kLeastSharedRows = 2048;

// A variable with no more bins than this is searched whole.
constexpr std::size_t kFewBins = 16;

}  // namespace

GradientNodes::GradientNodes(Span<const Bins> bins, const GrowthRules& rules,
                             const NewtonRules& newton, Team& team, VectorPath path)
    : bins_(bins),
      rules_(rules),
      newton_(newton),
      team_(team),
      search_(bins, rules.split.directions, path),
      stripes_(team.size()) {
  limits_.floors.resize(round_up(bins.size(), GradientSearch::kGroup));
  sample_.rows.resize(team.size());
  for (Stripe& stripe : stripes_) {
    stripe.by_node.resize(2 * kMostGradientLeaves + 1);
    stripe.histogram.resize(search_.histogram_size());
  }
}

GradientNodes::Task GradientNodes::root() {
  tree_.nodes.clear();
  forks_.clear();
  leaves_.clear();
  spare_histograms_.resize(histograms_.size());
  std::iota(spare_histograms_.begin(), spare_histograms_.end(), 0);
  Task task{};
  for (std::size_t s = 0; s < stripes_.size(); ++s) {
    const Span<const std::uint32_t> rows = sample_.rows[s];
    for (auto& buffer : stripes_[s].buffers) scratch(buffer, rows.size());
    stripes_[s].by_node[0] = {rows.data(), 0, rows.size()};
    task.count += static_cast<std::uint32_t>(rows.size());
  }
  const std::size_t histogram = add_up(task);
  for (std::size_t bin = 0; !bins_.empty() && bin < bins_[0].size(); ++bin) {
    task.total += histograms_[histogram][bin * GradientSearch::kGroup];
  }
  task = add_node(task.total, 0, task.count, 0);
  task.histogram = histogram;
  return task;
}

// Histograms hold no counts, so a side's size is first judged by its share of the curvature. If
// its rows then prove too few, the search is repeated for sides with more.
std::optional<std::array<GradientNodes::Task, 2>> GradientNodes::split(
    const Task& task, Span<const std::uint32_t> drawn, Random& random,
    const Execution& /*execution*/) {
  set_limits(task, drawn, random);
  const std::uint32_t least_rows = rules_.split.least_side.count;
  while (auto found = search_.best_split(histograms_[task.histogram], task.total, limits_)) {
    // No cut has an infinite value on its left, so missing values on their own must go there.
    const std::uint32_t column = found->question.column;
    const bool swaps =
        !bins_[column].is_factor && found->question.last + 1U == bins_[column].size();
    if (swaps) found = BinSplit{{column, 0, 0, true}, task.total - found->left_sum, found->gain};
    const std::array<Derivatives, 2> totals{found->left_sum, task.total - found->left_sum};
    std::array<std::uint32_t, 2> counts{};
    for (std::size_t side = 0; side < 2; ++side) {
      counts[side] = divide_up(curvature_in(totals[side]), sample_.greatest_curvature);
    }
    // Those are lower bounds, and will do for leaves.
    if (task.depth + 1 < rules_.max_depth || std::min(counts[0], counts[1]) < least_rows) {
      counts = partition(task, found->question);
    }
    const std::size_t smaller = counts[1] < counts[0] ? 1 : 0;
    if (counts[smaller] < least_rows) {
      limits_.least_curvature[swaps ? 1 - smaller : smaller] = curvature_in(totals[smaller]) + 1;
      continue;
    }

    tree_.nodes[task.node].split = split_of(*found);
    tree_.nodes[task.node].left = static_cast<std::uint32_t>(tree_.nodes.size());
    forks_.push_back({found->question, task.number});
    std::array<Task, 2> children{add_node(totals[0], task.depth + 1, counts[0], task.number),
                                 add_node(totals[1], task.depth + 1, counts[1], leaves_.size())};
    give_histograms(task, children);
    return children;
  }
  spare_histograms_.push_back(task.histogram);
  return std::nullopt;
}

void GradientNodes::set_limits(const Task& task, Span<const std::uint32_t> drawn, Random& random) {
  const std::int64_t curvature = curvature_in(task.total);
  limits_.penalty = newton_.penalty / sample_.curvature_unit;
  limits_.least_curvature.fill(
      static_cast<std::int32_t>((rules_.split.least_side.count - 1) * curvature / task.count + 1));
  limits_.ceilings.assign(limits_.floors.size(), 0);
  for (const std::uint32_t column : drawn) {
    const bool is_whole =
        newton_.window >= 1 || bins_[column].is_factor || bins_[column].size() <= kFewBins;
    const double middle = is_whole ? 0.5 : random.uniform(),
                 reach = is_whole ? 1 : newton_.window / 2;
    const auto at = [&](double share) {
      return static_cast<std::int32_t>(std::clamp(share, 0.0, 1.0) *
                                       static_cast<double>(curvature));
    };
    limits_.floors[column] = at(middle - reach);
    limits_.ceilings[column] = at(middle + reach);
  }
}

// The children fill the range from its two ends, without a branch.
std::array<std::uint32_t, 2> GradientNodes::partition(const Task& task,
                                                      const BinQuestion& question) {
  const BinnedTable& table = *sample_.table;
  const Bin* const column = table.column(question.column, 0, scratch(room_, table.n_rows()));
  const std::size_t left = tree_.nodes.size();
  std::array<Bin, kMostBins> goes_left{};
  std::fill(&goes_left[question.first], &goes_left[question.last] + 1, 1);
  goes_left[0] = static_cast<Bin>(question.missing_left);
  const auto step = [&](std::size_t s) {
    Stripe& stripe = stripes_[s];
    const auto [from, begin, size] = stripe.by_node[task.node];
    std::uint32_t* const to = stripe.buffers[task.depth % 2].data() + begin;
    std::size_t n_left = 0;
#pragma GCC unroll 4
    for (std::size_t i = size; i-- > 0;) {
      const std::uint32_t row = from[i];
      to[n_left] = to[n_left + i] = row;
      n_left += goes_left[column[row]];
    }
    stripe.by_node[left] = {to, begin, n_left};
    stripe.by_node[left + 1] = {to + n_left, begin + n_left, size - n_left};
  };
  team_.run(std::ref(step), task.count < 4 * kLeastSharedRows);
  std::uint32_t n_left = 0;
  for (const Stripe& stripe : stripes_) n_left += stripe.by_node[left].size;
  return {n_left, task.count - n_left};
}

std::size_t GradientNodes::add_up(const Task& task) {
  if (spare_histograms_.empty()) {
    spare_histograms_.push_back(histograms_.size());
    histograms_.emplace_back(search_.histogram_size());
  }
  const std::size_t index = spare_histograms_.back();
  spare_histograms_.pop_back();
  GradientHistogram& whole = histograms_[index];
  const bool is_short = task.count < kLeastSharedRows;
  const auto step = [&](std::size_t s) {
    const Stripe::Range& range = stripes_[s].by_node[task.node];
    const bool is_apart = s > 0 && !is_short;
    GradientHistogram& histogram = is_apart ? stripes_[s].histogram : whole;
    if (s == 0 || is_apart) std::fill(histogram.begin(), histogram.end(), 0);
    search_.add_up(*sample_.table, {range.rows, range.size}, sample_.derivatives.data(), histogram);
  };
  team_.run(std::ref(step), is_short);
  for (std::size_t s = 1; s < stripes_.size() && !is_short; ++s) {
    search_.add(whole, stripes_[s].histogram, 1);
  }
  return index;
}

// The smaller child's is added up, and the larger's is what that leaves of the parent's.
void GradientNodes::give_histograms(const Task& parent, std::array<Task, 2>& children) {
  const auto needs_one = [&](const Task& child) {
    return may_split(rules_, child.depth, child.count) && is_promising(child);
  };
  const std::size_t side = children[1].count < children[0].count ? 1 : 0;
  Task& smaller = children[side];
  Task& larger = children[1 - side];
  if (!needs_one(larger)) return spare_histograms_.push_back(parent.histogram);
  smaller.histogram = add_up(smaller);
  larger.histogram = parent.histogram;
  search_.add(histograms_[larger.histogram], histograms_[smaller.histogram], -1);
  if (!needs_one(smaller)) spare_histograms_.push_back(smaller.histogram);
}

GradientNodes::Task GradientNodes::add_node(Derivatives total, std::uint32_t depth,
                                            std::uint32_t count, std::size_t number) {
  const auto index = static_cast<std::uint32_t>(tree_.nodes.size());
  const double curvature = curvature_in(total) * sample_.curvature_unit + newton_.penalty;
  tree_.nodes.emplace_back().mean =
      curvature > 0 ? -gradient_in(total) * sample_.gradient_unit / curvature : 0;
  leaves_.resize(std::max(leaves_.size(), number + 1));
  leaves_[number] = index;
  return {index, depth, count, static_cast<Bin>(number), total, 0};
}

Split GradientNodes::split_of(const BinSplit& found) const {
  const BinQuestion& question = found.question;
  const Bins& bins = bins_[question.column];
  Split split;
  split.gain = found.gain * sample_.gradient_unit * sample_.gradient_unit / sample_.curvature_unit;
  split.missing = question.missing_left ? Side::kLeft : Side::kRight;
  split.question.variable = bins.variable;
  if (!bins.is_factor) {
    split.question.cut = bins.starts[question.last];
    return split;
  }
  Subset subset;
  for (std::size_t bin = 1; bin < bins.size(); ++bin) {
    const auto level = static_cast<std::uint32_t>(bins.starts[bin - 1]);
    (bin == question.last ? subset.left : subset.right).push_back(level);
  }
  split.question.shape = std::make_shared<const Shape>(std::move(subset));
  return split;
}

}  // namespace arboleda
