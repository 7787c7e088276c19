#include "core/scoring/block_router.h"

#include <algorithm>
#include <numeric>

#include "core/base/bits.h"
#include "core/base/numbers.h"

namespace arboleda {
namespace {

// A caller may keep sums for each stripe, so they are few however many threads there are.
constexpr std::size_t kMostStripes = 64;

// Sums over rows are split as if for this many threads.
constexpr std::size_t kNominalThreads = 4;

// So many steps down a tree take as long as one value of a pass over a table.
constexpr std::size_t kStepsPerValue = 4;

// A copied block fills half of a second-level cache, and leaves the rest to the tree. Larger trees
// come from memory again for each block, so for them a block grows, by at most kMostGrowth times.
constexpr std::size_t kBlockBytes = std::size_t{1} << 19;
constexpr std::size_t kLeastBlockRows = 512;
constexpr std::size_t kMostBlockRows = 4096;
constexpr std::size_t kMostGrowth = 4;

// A copy is repaid if it holds enough rows to fill vectors, has few cells for each step that a row
// takes, and is not too large.
constexpr std::size_t kLeastLaneRows = 128;
constexpr std::size_t kCellsPerStep = 2;
constexpr std::size_t kMostLaneColumns = 2048;

// Memory gives cache lines in order about five times as fast as at random. So a tree with fewer
// nodes than this for each row is read through before it is walked.
constexpr std::size_t kPreloadedNodesPerRow = 64;

// By loads, as a processor may drop prefetches that come this fast.
void preload(const PackedTree& tree) {
  const volatile Word* const words = tree.nodes();
  const std::size_t n_words = 2 * std::size_t{tree.n_nodes()};
  for (std::size_t word = 0; word < n_words; word += kMostLanes) {
    [[maybe_unused]] const Word loaded = words[word];
  }
}

// About how many steps a row takes through all the trees, if they are balanced.
std::size_t count_steps(const Ensemble& ensemble) {
  std::size_t steps = 0;
  for (const PackedTree& tree : ensemble.trees) {
    steps += static_cast<std::size_t>(bit_width(tree.n_nodes()));
  }
  return steps;
}

std::size_t lane_block_rows(const Ensemble& ensemble, std::size_t row_bytes) {
  std::size_t bytes = 0;
  for (const PackedTree& tree : ensemble.trees) bytes += 2 * sizeof(Word) * tree.n_nodes();
  const std::size_t growth = divide_up(bytes, ensemble.trees.size() * kBlockBytes);
  return std::clamp(kBlockBytes / row_bytes, kLeastBlockRows, kMostBlockRows) *
         std::min(growth, kMostGrowth);
}

// The baseline's four lanes beat a Router only at factors, which it reads one split at a time.
bool suits_lanes(const Table& table, VectorPath path) {
  const auto n_numeric =
      static_cast<std::size_t>(std::count(table.n_levels.begin(), table.n_levels.end(), 0U));
  return path != VectorPath::kBaseline || 2 * n_numeric < table.n_columns();
}

// The size of each of `count` nearly equal parts.
std::size_t part_size(std::size_t n_rows, std::size_t count) {
  return round_up(divide_up(n_rows, count), 64);
}

}  // namespace

BlockPlan::BlockPlan(const Ensemble& ensemble, const Table& table, std::size_t row_bytes,
                     const Execution& execution, bool sums_rows) {
  const std::size_t n_rows = std::max<std::size_t>(table.n_rows, 1);
  const std::size_t n_columns = table.n_columns();
  const std::size_t n_steps = count_steps(ensemble);
  const bool repays_copy =
      n_columns > 0 && n_columns <= std::min(kCellsPerStep * n_steps, kMostLaneColumns);
  std::size_t most_rows = Router::kBlockRows;
  if (repays_copy) most_rows = lane_block_rows(ensemble, sizeof(float) * n_columns + row_bytes);

  const VectorPath path = execution.vector_path();
  const bool wants_lanes = repays_copy && n_rows >= kLeastLaneRows && suits_lanes(table, path);
  std::size_t threads = execution.threads();
  // A thread with lanes outruns two that have too few rows for them.
  if (wants_lanes) threads = std::min(threads, n_rows / kLeastLaneRows);
  if (sums_rows) threads = kNominalThreads;
  threads = Execution(threads, nullptr).for_values(n_rows * n_steps / kStepsPerValue).threads();
  const std::size_t n_blocks = threads * divide_up(n_rows, threads * most_rows);
  stripe_size = part_size(n_rows, std::min(n_blocks, kMostStripes));
  n_stripes = divide_up(table.n_rows, stripe_size);

  if (wants_lanes && n_rows / n_blocks >= kLeastLaneRows) lanes = path;
  if (!lanes) most_rows = Router::kBlockRows;
  block_size = part_size(stripe_size, divide_up(stripe_size, round_up(most_rows, 64)));
}

BlockRouter::BlockRouter(const Ensemble& ensemble, const Table& table, const BlockPlan& plan)
    : trees_(ensemble.trees) {
  if (plan.lanes) {
    in_lanes_.emplace(table, ensemble.format, plan.block_size, *plan.lanes);
  } else {
    in_place_.emplace(table, ensemble.format);
  }
}

void BlockRouter::start_block(std::size_t begin, std::size_t size) {
  begin_ = begin;
  all_rows_.resize(size);
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  in_lanes_ ? in_lanes_->start_block(begin, size) : in_place_->start_block(begin, size);
}

// The trees must come in order.
const std::uint32_t* BlockRouter::route(std::size_t t, Span<const std::uint32_t> rows) {
  if (in_lanes_ || size() > Router::kFewRows) {
    const PackedTree& tree = trees_[t];
    if (tree.n_nodes() < kPreloadedNodesPerRow * rows.size()) preload(tree);
    return in_lanes_ ? in_lanes_->route(tree, rows) : in_place_->route(tree, rows);
  }
  const std::size_t turn = t % Router::kTreesAtOnce;
  if (turn == 0) {
    const std::size_t count = std::min(Router::kTreesAtOnce, trees_.size() - t);
    few_leaves_ = in_place_->route_few(trees_.subspan(t, count));
  }
  return few_leaves_ + turn * Router::kFewRows;
}

}  // namespace arboleda
