#include "core/proximity/proximity.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/numbers.h"
#include "core/base/simd.h"
#include "core/proximity/tree_pairs.h"

namespace arboleda {
namespace {

constexpr std::size_t kQueriesPerTask = 32;

// Runs find(query, workspace) for each query, with one workspace for each thread. A query reads
// `n_trees` leaves as well as its rows.
template <class Workspace, class Find>
void visit_queries(Span<const std::uint32_t> queries, std::size_t n_rows, std::size_t n_trees,
                   const Execution& execution, const Proximities::Visitor& visit,
                   const Find& find) {
  PerWorker<Workspace> workspaces(execution);
  const std::size_t n_tasks = divide_up(queries.size(), kQueriesPerTask);
  const Execution sized = execution.for_values(queries.size() * (n_rows + n_trees) / 4);
  sized.parallel_for(n_tasks, [&](std::size_t index, const Execution& task) {
    Workspace& work = workspaces.of(task, n_rows);
    const std::size_t end = std::min(queries.size(), (index + 1) * kQueriesPerTask);
    for (std::size_t i = index * kQueriesPerTask; i < end; ++i) visit(i, find(queries[i], work));
  });
}

class MatrixProximities final : public Proximities {
 public:
  MatrixProximities(const double* cells, std::size_t n_rows) : cells_(cells), n_rows_(n_rows) {}

  std::size_t n_queries() const override { return n_rows_; }
  std::size_t n_rows() const override { return n_rows_; }
  bool is_square() const override { return true; }

  void for_each(Span<const std::uint32_t> queries, const Execution& execution,
                const Visitor& visit) const override {
    visit_queries<std::vector<Neighbour>>(
        queries, n_rows_, 0, execution, visit,
        [&](std::uint32_t query, std::vector<Neighbour>& found) { return find(query, found); });
  }

 private:
  Span<Neighbour> find(std::uint32_t query, Span<Neighbour> found) const {
    const Span<const double> column(cells_ + query * n_rows_, n_rows_);
    std::size_t n_found = 0;
    for (std::uint32_t row = 0; row < column.size(); ++row) {
      const double value = column[row];
      const bool is_share = value >= 0 && value <= 1;
      if (!is_share) throw std::invalid_argument("Proximities must be numbers from 0 to 1.");
      found[n_found] = {row, value};
      n_found += static_cast<std::size_t>(value > 0) & static_cast<std::size_t>(row != query);
    }
    return found.subspan(0, n_found);
  }

  const double* cells_;
  std::size_t n_rows_;
};

// A query meets the rows of a small leaf one by one. Pure leaves often hold much of a class, so
// each large leaf has a one-byte tag, and a vector instruction tests many rows for it. Where
// the rows are so few that every leaf can have a tag, all count as large.
class LeafProximities final : public Proximities {
 public:
  LeafProximities(const LeafIndex& queries, const LeafIndex& rows, const Execution& execution)
      : queries_(queries),
        rows_(rows),
        stride_(padded(rows.n_rows())),
        grouped_(rows.n_rows() > kMaxInByte ? rows.n_trees() : 0),
        tags_(stride_ * rows.n_trees(), 0) {
    for (std::size_t tree = 0; tree < rows.n_trees(); ++tree) {
      first_leaf_.push_back(first_leaf_.back() + rows.leaf_limit(tree));
    }
    leaf_tags_.resize(first_leaf_.back());
    const Execution sized = rows.for_pass(execution);
    sized.parallel_for(rows.n_trees(), [&](std::size_t tree, const Execution&) { tag(tree); });
    if (rows.is_out_of_bag()) list_trees_by_row(sized);
  }

  std::size_t n_queries() const override { return queries_.n_rows(); }
  std::size_t n_rows() const override { return rows_.n_rows(); }
  bool is_square() const override { return &queries_ == &rows_; }

  void for_each(Span<const std::uint32_t> queries, const Execution& execution,
                const Visitor& visit) const override {
    const auto find = [&](std::uint32_t query, Workspace& work) {
      Span<Neighbour> found;
      with_vectors<VectorPath::kAvx512>(execution.vector_path(), [&](auto vectors) ARBOLEDA_INLINE {
        found = to_shares(query, count_meetings(vectors, query, work), work);
      });
      return found;
    };
    visit_queries<Workspace>(queries, n_rows(), rows_.n_trees(), execution, visit, find);
  }

  // Out of bag, each pair of rows has a divisor of its own, so the pairs must be visited.
  std::vector<double> squares_in_class(Span<const std::int32_t> labels,
                                       const Execution& execution) const override {
    if (rows_.is_out_of_bag() || steps_by_rows() <= steps_by_tree_pairs(rows_)) {
      return Proximities::squares_in_class(labels, execution);
    }
    return squares_by_tree_pairs(rows_, labels, execution);
  }

 private:
  // A leaf is large if it holds more than one in this many rows, so a tree has fewer such leaves.
  static constexpr std::size_t kLargeShare = 64;
  static constexpr std::size_t kChunk = 64;  // bytes, a multiple of any vector
  static constexpr std::size_t kMaxInByte = std::numeric_limits<std::uint8_t>::max();

  static std::size_t padded(std::size_t n_rows) { return round_up(n_rows, kChunk); }

  struct LargeLeaf {
    std::uint32_t tree;
    std::uint32_t tag;  // not a byte, whose stores might alias anything
  };

  struct Workspace {
    explicit Workspace(std::size_t n_rows)
        : meetings(padded(n_rows)), met(n_rows + 1), found(n_rows) {}

    std::vector<std::uint32_t> meetings;  // by row, and zero between queries
    std::vector<std::uint32_t> met;       // the rows for which they are not
    std::vector<LargeLeaf> large;
    std::vector<Neighbour> found;
  };

  void tag(std::size_t tree) {
    const Span<const std::uint32_t> leaves = rows_.leaves(tree);
    const Span<std::uint8_t> of_leaf(&leaf_tags_[first_leaf_[tree]], rows_.leaf_limit(tree));
    if (grouped_.empty()) {
      for (const std::uint32_t leaf : leaves) of_leaf[leaf] = 1;
      of_leaf[LeafIndex::kNowhere] = 0;
    } else {
      const LeafRows& rows = grouped_[tree] = LeafRows(rows_, tree);
      for (std::uint32_t leaf = 0; leaf < of_leaf.size(); ++leaf) {
        of_leaf[leaf] = rows.of(leaf).size() > leaves.size() / kLargeShare ? 1 : 0;
      }
    }
    std::uint8_t n_large = 0;
    for (std::uint8_t& flag : of_leaf) {
      n_large += flag;
      flag *= n_large;
    }
    std::transform(leaves.begin(), leaves.end(), tags_.data() + tree * stride_,
                   [of_leaf](std::uint32_t leaf) { return of_leaf[leaf]; });
  }

  // About the work of visiting every query, where meeting one row of a small leaf is a step.
  double steps_by_rows() const {
    constexpr double kTagsPerStep = 40;
    const double per_large_leaf = static_cast<double>(n_rows()) / kTagsPerStep;
    double steps = 0;
    for (std::size_t tree = 0; tree < grouped_.size(); ++tree) {
      for (std::uint32_t leaf = 0; leaf < rows_.leaf_limit(tree); ++leaf) {
        const auto size = static_cast<double>(grouped_[tree].of(leaf).size());
        steps += size * (leaf_tags_[first_leaf_[tree] + leaf] != 0 ? per_large_leaf : size);
      }
    }
    return steps;
  }

  void list_trees_by_row(const Execution& execution) {
    n_words_ = divide_up(rows_.n_trees(), 64);
    trees_of_row_.resize(n_words_ * n_rows());
    execution.parallel_for(n_words_, [&](std::size_t word, const Execution&) {
      const std::size_t end = std::min(64 * (word + 1), rows_.n_trees());
      for (std::size_t row = 0; row < rows_.n_rows(); ++row) {
        std::uint64_t bits = 0;
        for (std::size_t tree = 64 * word; tree < end; ++tree) {
          bits = bits << 1 |
                 static_cast<std::uint64_t>(rows_.leaves(tree)[row] != LeafIndex::kNowhere);
        }
        trees_of_row_[row * n_words_ + word] = bits;
      }
    });
  }

  std::uint8_t tag_of(std::uint32_t query, std::size_t tree) const {
    if (is_square()) return tags_[tree * stride_ + query];
    return leaf_tags_[first_leaf_[tree] + queries_.leaves(tree)[query]];
  }

  Span<const LargeLeaf> large_leaves(std::uint32_t query, std::vector<LargeLeaf>& buffer) const {
    LargeLeaf* const large = scratch(buffer, rows_.n_trees()).data();
    bool are_all_large = true;
    for (std::size_t tree = 0; tree < rows_.n_trees(); ++tree) {
      large[tree] = {static_cast<std::uint32_t>(tree), tag_of(query, tree)};
      are_all_large &= large[tree].tag != 0;
    }
    if (are_all_large) return {large, rows_.n_trees()};
    std::size_t n_large = 0;
    for (const LargeLeaf leaf : Span<LargeLeaf>(large, rows_.n_trees())) {
      large[n_large] = leaf;
      n_large += static_cast<std::size_t>(leaf.tag != 0);
    }
    return {large, n_large};
  }

  // Fills the workspace's `meetings` and `met`, and returns the number of rows met.
  template <class Vectors>
  ARBOLEDA_INLINE std::size_t count_meetings(Vectors /*vectors*/, std::uint32_t query,
                                             Workspace& work) const {
    std::uint32_t* const meetings = work.meetings.data();
    std::uint32_t* const met = work.met.data();
    std::size_t n_met = 0;
    const Span<const LargeLeaf> large = large_leaves(query, work.large);
    if (large.size() < grouped_.size()) {
      for (std::size_t tree = 0; tree < grouped_.size(); ++tree) {
        if (tag_of(query, tree) != 0) continue;
        for (const std::uint32_t row : grouped_[tree].of(queries_.leaves(tree)[query])) {
          met[n_met] = row;
          n_met += static_cast<std::size_t>(meetings[row]++ == 0);
        }
      }
    }
    if (large.empty()) return n_met;

    for (std::size_t first = 0; first < large.size(); first += kMaxInByte) {
      const std::size_t count = std::min(kMaxInByte, large.size() - first);
      std::size_t row = 0;
      for (; row + 2 * kChunk <= stride_; row += 2 * kChunk) {
        add_meetings<Vectors, 2 * kChunk>(large.subspan(first, count), row, meetings);
      }
      if (row < stride_) add_meetings<Vectors, kChunk>(large.subspan(first, count), row, meetings);
    }
    n_met = 0;
    for (std::uint32_t row = 0; row < rows_.n_rows(); ++row) {
      met[n_met] = row;
      n_met += static_cast<std::size_t>(meetings[row] > 0);
    }
    return n_met;
  }

  // For kRows rows from `first`, and few enough leaves that a byte can count them.
  template <class Vectors, std::size_t kRows>
  ARBOLEDA_INLINE void add_meetings(Span<const LargeLeaf> leaves, std::size_t first,
                                    std::uint32_t* meetings) const {
    using Bytes = typename Vectors::Bytes;
    constexpr std::size_t kVectors = kRows / sizeof(Bytes);
    Bytes sums[kVectors]{};  // NOLINT(modernize-avoid-c-arrays): std::array drops the alignment
    for (const LargeLeaf& leaf : leaves) {
      const auto tag = static_cast<std::uint8_t>(leaf.tag);
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kVectors; ++v) {
        Bytes tags;
        load(tags, &tags_[leaf.tree * stride_ + first + v * sizeof(Bytes)]);
        sums[v] -= reinterpret_cast<Bytes>(tags == tag);  // a match is all ones, or -1
      }
    }
    std::array<std::uint8_t, kRows> counts;
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kVectors; ++v) store(&counts[v * sizeof(Bytes)], sums[v]);
    for (std::size_t i = 0; i < kRows; ++i) meetings[first + i] += counts[i];
  }

  ARBOLEDA_INLINE std::size_t trees_in_common(std::size_t a, std::size_t b) const {
    if (n_words_ == 0) return rows_.n_trees();
    int count = 0;
    for (std::size_t word = 0; word < n_words_; ++word) {
      count += __builtin_popcountll(trees_of_row_[a * n_words_ + word] &
                                    trees_of_row_[b * n_words_ + word]);
    }
    return static_cast<std::size_t>(count);
  }

  ARBOLEDA_INLINE Span<Neighbour> to_shares(std::uint32_t query, std::size_t n_met,
                                            Workspace& work) const {
    std::size_t n_found = 0;
    for (std::size_t i = 0; i < n_met; ++i) {
      const std::uint32_t row = work.met[i];
      const double meetings = std::exchange(work.meetings[row], 0);
      if (row == query && is_square()) continue;
      work.found[n_found++] = {row, meetings / static_cast<double>(trees_in_common(query, row))};
    }
    return {work.found.data(), n_found};
  }

  const LeafIndex& queries_;
  const LeafIndex& rows_;
  std::size_t stride_;
  std::vector<LeafRows> grouped_;           // by tree, unless every leaf is large
  Buffer<std::uint8_t> tags_;               // by tree, then row; zero in a small leaf
  std::vector<std::uint8_t> leaf_tags_;     // by tree, then leaf
  std::vector<std::size_t> first_leaf_{0};  // by tree: its place there
  std::size_t n_words_ = 0;
  std::vector<std::uint64_t> trees_of_row_;  // out of bag: a bit for each tree that left it out
};

}  // namespace

void Proximities::for_all(const Execution& execution, const Visitor& visit) const {
  std::vector<std::uint32_t> queries(n_queries());
  std::iota(queries.begin(), queries.end(), 0);
  for_each(queries, execution, visit);
}

std::vector<double> Proximities::squares_in_class(Span<const std::int32_t> labels,
                                                  const Execution& execution) const {
  std::vector<double> sums(n_queries());
  for_all(execution, [&](std::size_t query, Span<Neighbour> neighbours) {
    double sum = 1;
    for (const Neighbour& neighbour : neighbours) {
      const auto in_class = static_cast<double>(labels[neighbour.row] == labels[query]);
      sum += in_class * neighbour.proximity * neighbour.proximity;
    }
    sums[query] = sum;
  });
  return sums;
}

std::unique_ptr<Proximities> proximities_in_leaves(const LeafIndex& queries, const LeafIndex& rows,
                                                   const Execution& execution) {
  return std::make_unique<LeafProximities>(queries, rows, execution);
}

std::unique_ptr<Proximities> proximities_in_matrix(const double* cells, std::size_t n_rows) {
  return std::make_unique<MatrixProximities>(cells, n_rows);
}

}  // namespace arboleda
