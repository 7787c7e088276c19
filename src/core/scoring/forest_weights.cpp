#include "core/scoring/forest_weights.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/base/numbers.h"
#include "core/scoring/scoring.h"

namespace arboleda {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

// Rows are taken in batches, whose leaves in all the trees are found first.
constexpr std::size_t kLeavesPerBatch = std::size_t{1} << 23;
// Out of bag, each batch reads the whole of every table.
constexpr std::size_t kMostOutOfBagBatches = 8;
constexpr std::size_t kRowsPerTask = 64;
// With a few categories for predictors, tree after tree has the same large leaves. From this size
// on, it pays to find the leaves that are alike and to read only one of them.
constexpr std::uint32_t kLargeLeaf = 128;

struct RowBatch {
  std::size_t begin;
  std::size_t size;
  Span<std::uint32_t> leaves;  // rows by trees; kNone where a tree does not count

  std::uint32_t* leaves_in(std::size_t tree) const { return &leaves[tree * size]; }
};

void route_batch(const Ensemble& ensemble, const Table& table, const RowBatch& batch,
                 const Execution& execution) {
  for_each_leaf(ensemble, table.rows(batch.begin, batch.size), execution,
                [&](std::size_t t, std::size_t first, Span<const std::uint32_t> leaves) {
                  std::copy(leaves.begin(), leaves.end(), batch.leaves_in(t) + first);
                });
}

// A model keeps no predictors, but its tables tell where its training rows went.
void look_up_batch(const TabledForest& forest, const OutOfBag& out_of_bag, const RowBatch& batch,
                   const Execution& execution) {
  execution.parallel_for(forest.tables.size(), [&](std::size_t t, const Execution& /*task*/) {
    const LeafRows table = forest.tables[t];
    // A node's number goes at its first place, where the last to be written is the leaf's.
    std::vector<std::uint32_t> starting(std::size_t{forest.sampling.n_rows} + 1);
    for (std::uint32_t node = 0; node < forest.ensemble.trees[t].n_nodes(); ++node) {
      starting[table.places_of(node).begin] = node;
    }
    std::vector<std::uint32_t> leaves(forest.sampling.n_rows), buffer;
    for (std::uint32_t place = 0, leaf = 0; place < leaves.size(); ++place) {
      leaves[table.row_at(place)] = leaf = std::max(leaf, starting[place]);
    }
    std::fill_n(batch.leaves_in(t), batch.size, kNone);
    for (const std::uint32_t row : out_of_bag.rows(t, batch.begin, batch.size, buffer)) {
      batch.leaves_in(t)[row] = leaves[batch.begin + row];
    }
  });
}

// What a leaf must know of one of its training rows.
struct Resident {
  std::uint32_t rank;
  std::uint32_t unit;
  std::uint32_t people;  // none if it has no weight
};

std::vector<Resident> residents_of(const TabledForest& forest) {
  const Sampling& sampling = forest.sampling;
  std::vector<Resident> residents(sampling.n_rows);
  for (std::uint32_t rank = 0; rank < sampling.n_rows; ++rank) {
    const std::uint32_t row = forest.order[rank];
    const bool has_weight = sampling.weights.empty() || sampling.weights[row] > 0;
    residents[row] = {rank, sampling.unit_of_row.empty() ? row : sampling.unit_of_row[row],
                      has_weight ? sampling.people_in(row) : 0};
  }
  return residents;
}

// Adds up the leaves of one row after another. It serves one thread.
class Weigher {
 public:
  Weigher(const TabledForest& forest, Span<const Resident> residents)
      : forest_(forest),
        residents_(residents),
        shares_(residents.size()),
        is_met_(divide_up(residents.size(), 64)) {}

  // One person is taken out of each row of the unit `left_out`, which may be kNone.
  Span<const RankWeight> weigh(const RowBatch& batch, std::size_t row, std::uint32_t left_out) {
    // In a loop of their own, the loads from all the tables overlap.
    small_.clear();
    large_.clear();
    for (std::size_t t = 0; t < forest_.tables.size(); ++t) {
      const std::uint32_t node = batch.leaves_in(t)[row];
      if (node == kNone) continue;
      const Leaf leaf{&forest_.tables[t], forest_.tables[t].places_of(node)};
      if (leaf.size() >= kLargeLeaf) {
        large_.emplace_back(hash_of(leaf, std::uint64_t{t} << 32 | node), leaf);
      } else {
        small_.push_back(leaf);
        leaf.table->prefetch(leaf.places.begin);
      }
    }
    for (const Leaf& leaf : small_) add_leaf(leaf, 1, left_out);
    std::sort(large_.begin(), large_.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t first = 0, end = 0; first < large_.size(); first = end) {
      while (end < large_.size() && large_[end].first == large_[first].first) ++end;
      add_leaf(large_[first].second, end - first, left_out);
    }
    return take_weights();
  }

 private:
  struct Leaf {
    const LeafRows* table;
    LeafRows::Places places;

    std::uint32_t size() const { return places.end - places.begin; }
  };

  // 64 bits that stand for the leaf's rows. They are worked out once for each `key`.
  std::uint64_t hash_of(const Leaf& leaf, std::uint64_t key) {
    const auto [entry, is_new] = hashes_.try_emplace(key, 0);
    for (std::uint32_t place = leaf.places.begin; is_new && place < leaf.places.end; ++place) {
      entry->second += Random(leaf.table->row_at(place)).bits();
    }
    return entry->second;
  }

  void add_leaf(const Leaf leaf, std::size_t n_trees, std::uint32_t left_out) {
    const LeafRows table = *leaf.table;
    const Span<Resident> present = scratch(present_, leaf.size());
    std::size_t n_people = 0;
    for (std::uint32_t i = 0; i < present.size(); ++i) {
      Resident resident = residents_[table.row_at(leaf.places.begin + i)];
      if (resident.unit == left_out && resident.people > 0) --resident.people;
      n_people += resident.people;
      present[i] = resident;
    }
    if (n_people == 0) return;
    const double share = static_cast<double>(n_trees) / static_cast<double>(n_people);
    for (const Resident& resident : present) {
      shares_[resident.rank] += share * resident.people;
      is_met_[resident.rank / 64] |= std::uint64_t{1} << (resident.rank % 64);
    }
  }

  // Leaves the sums at zero for the next row.
  Span<const RankWeight> take_weights() {
    const Sampling& sampling = forest_.sampling;
    weights_.clear();
    for (std::uint32_t word = 0; word < is_met_.size(); ++word) {
      for_each_bit(std::exchange(is_met_[word], 0), [&](std::uint32_t bit) {
        const std::uint32_t rank = 64 * word + bit;
        double weight = std::exchange(shares_[rank], 0);
        const std::uint32_t row = forest_.order[rank];
        if (!sampling.weights.empty()) weight *= sampling.weights[row];
        if (!sampling.people.empty()) weight /= sampling.people[row];
        if (weight > 0) weights_.push_back({rank, weight});
      });
    }
    return weights_;
  }

  const TabledForest& forest_;
  Span<const Resident> residents_;
  std::vector<double> shares_;         // by rank
  std::vector<std::uint64_t> is_met_;  // a bit for each rank, which spares a sort
  std::vector<Leaf> small_;
  std::vector<std::pair<std::uint64_t, Leaf>> large_;  // with their hashes
  std::unordered_map<std::uint64_t, std::uint64_t> hashes_;
  std::vector<Resident> present_;
  std::vector<RankWeight> weights_;
};

}  // namespace

void for_each_weighting(const TabledForest& forest, const Table* table,
                        Span<const std::uint32_t> firsts, const Execution& execution,
                        const WeightVisitor& visit) {
  const std::size_t n_trees = forest.tables.size();
  const std::size_t n_rows = table != nullptr ? table->n_rows : forest.sampling.n_rows;
  std::size_t batch_size = divide_up(kLeavesPerBatch, n_trees);
  std::optional<OutOfBag> out_of_bag;
  if (table == nullptr) {
    out_of_bag.emplace(forest.sampling, forest.streams, execution);
    batch_size = round_up(std::max(batch_size, divide_up(n_rows, kMostOutOfBagBatches)), 64);
  }
  const std::vector<Resident> residents = residents_of(forest);
  Buffer<std::uint32_t> leaves(std::min(batch_size, n_rows) * n_trees);
  PerWorker<Weigher> weighers(execution);

  for (std::size_t begin = 0; begin < n_rows; begin += batch_size) {
    const RowBatch batch{begin, std::min(batch_size, n_rows - begin), leaves};
    out_of_bag ? look_up_batch(forest, *out_of_bag, batch, execution)
               : route_batch(forest.ensemble, *table, batch, execution);
    const auto weigh_part = [&](std::size_t part, const Execution& task) {
      Weigher& weigher = weighers.of(task, forest, residents);
      const std::size_t end = std::min((part + 1) * kRowsPerTask, batch.size);
      for (std::size_t row = part * kRowsPerTask; row < end; ++row) {
        if (!firsts.empty() && firsts[begin + row] != begin + row) continue;
        task.checkpoint();
        const std::uint32_t left_out = out_of_bag ? residents[begin + row].unit : kNone;
        visit(begin + row, weigher.weigh(batch, row, left_out));
      }
    };
    execution.parallel_for(divide_up(batch.size, kRowsPerTask), weigh_part);
  }
}

}  // namespace arboleda
