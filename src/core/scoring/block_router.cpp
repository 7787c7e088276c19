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
constexpr std::size_t kLeastCopiedRows = 128;
constexpr std::size_t kCellsPerStep = 2;
constexpr std::size_t kMostCopiedColumns = 2048;
// A KeyRouter's cells cost more, and it also copies each tree for each block.
constexpr std::size_t kKeysPerStep = 1;
constexpr std::size_t kGatesPerRow = 8;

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

std::size_t mean_nodes(const Ensemble& ensemble) {
  std::size_t n_nodes = 0;
  for (const PackedTree& tree : ensemble.trees) n_nodes += tree.n_nodes();
  return divide_up(n_nodes, ensemble.trees.size());
}

std::size_t copied_block_rows(std::size_t n_nodes, std::size_t row_bytes) {
  const std::size_t growth = divide_up(2 * sizeof(Word) * n_nodes, kBlockBytes);
  return std::clamp(kBlockBytes / row_bytes, kLeastBlockRows, kMostBlockRows) *
         std::min(growth, kMostGrowth);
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
  const std::size_t n_nodes = mean_nodes(ensemble);
  const bool repays_copy =
      n_columns > 0 && n_columns <= std::min(kCellsPerStep * n_steps, kMostCopiedColumns);
  std::size_t most_rows = Router::kBlockRows;
  if (repays_copy) most_rows = copied_block_rows(n_nodes, sizeof(float) * n_columns + row_bytes);

  const VectorPath path = execution.vector_path();
  const bool by_keys = path == VectorPath::kBaseline;
  const std::size_t least_rows = std::max(kLeastCopiedRows, by_keys ? n_nodes / kGatesPerRow : 0);
  const bool wants_copy = table.sparse == nullptr && repays_copy && n_rows >= least_rows &&
                          (!by_keys || n_columns <= kKeysPerStep * n_steps);
  std::size_t threads = execution.threads();
  // A thread that copies outruns two that have too few rows to fill vectors.
  if (wants_copy) threads = std::min(threads, n_rows / kLeastCopiedRows);
  if (sums_rows) threads = kNominalThreads;
  threads = Execution(threads, nullptr).for_values(n_rows * n_steps / kStepsPerValue).threads();
  const std::size_t n_blocks = threads * divide_up(n_rows, threads * most_rows);
  stripe_size = part_size(n_rows, std::min(n_blocks, kMostStripes));
  n_stripes = divide_up(table.n_rows, stripe_size);

  if (wants_copy && n_rows / n_blocks >= least_rows) copying = path;
  if (!copying) most_rows = Router::kBlockRows;
  block_size = part_size(stripe_size, divide_up(stripe_size, round_up(most_rows, 64)));
}

BlockRouter::BlockRouter(const Ensemble& ensemble, const Table& table, const BlockPlan& plan)
    : trees_(ensemble.trees), router_(make_router(table, ensemble.format, plan)) {}

BlockRouter::AnyRouter BlockRouter::make_router(const Table& table, const TreeFormat& format,
                                                const BlockPlan& plan) {
  if (!plan.copying) return Router(table, format);
  if (plan.copying == VectorPath::kBaseline) return KeyRouter(table, format, plan.block_size);
  return LaneRouter(table, format, plan.block_size, *plan.copying);
}

void BlockRouter::start_block(std::size_t begin, std::size_t size) {
  begin_ = begin;
  all_rows_.resize(size);
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  std::visit([=](auto& router) { router.start_block(begin, size); }, router_);
}

// The trees must come in order.
const std::uint32_t* BlockRouter::route(std::size_t t, Span<const std::uint32_t> rows) {
  Router* const in_place = std::get_if<Router>(&router_);
  if (in_place == nullptr || size() > Router::kFewRows) {
    const PackedTree& tree = trees_[t];
    if (tree.n_nodes() < kPreloadedNodesPerRow * rows.size()) preload(tree);
    return std::visit([&](auto& router) { return router.route(tree, rows); }, router_);
  }
  const std::size_t turn = t % Router::kTreesAtOnce;
  if (turn == 0) {
    const std::size_t count = std::min(Router::kTreesAtOnce, trees_.size() - t);
    few_leaves_ = in_place->route_few(trees_.subspan(t, count));
  }
  return few_leaves_ + turn * Router::kFewRows;
}

}  // namespace arboleda
