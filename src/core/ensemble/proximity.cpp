#include "core/ensemble/proximity.h"

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr std::size_t kQueriesPerTask = 32;

// Runs find(query, workspace) for each query, with one workspace for each thread.
template <class Workspace, class Find>
void visit_queries(Span<const std::uint32_t> queries, std::size_t n_rows,
                   const Execution& execution, const Proximities::Visitor& visit,
                   const Find& find) {
  PerWorker<Workspace> workspaces(execution);
  const std::size_t n_tasks = divide_up(queries.size(), kQueriesPerTask);
  execution.parallel_for(n_tasks, [&](std::size_t index, const Execution& task) {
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
        queries, n_rows_, execution, visit,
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
// each large leaf has a one-byte tag, and a vector instruction tests many rows for it.
class LeafProximities final : public Proximities {
 public:
  LeafProximities(const LeafIndex& queries, const LeafIndex& rows, VectorPath path,
                  const Execution& execution)
      : queries_(queries), rows_(rows), path_(path), tags_(rows.n_trees()) {
    execution.parallel_for(tags_.size(), [&](std::size_t tree, const Execution&) { tag(tree); });
    if (rows.is_out_of_bag()) list_trees_by_row(execution);
  }

  std::size_t n_queries() const override { return queries_.n_rows(); }
  std::size_t n_rows() const override { return rows_.n_rows(); }
  bool is_square() const override { return &queries_ == &rows_; }

  void for_each(Span<const std::uint32_t> queries, const Execution& execution,
                const Visitor& visit) const override {
    visit_queries<Workspace>(queries, n_rows(), execution, visit,
                             [&](std::uint32_t query, Workspace& work) {
                               Span<Neighbour> found;
                               with_vectors(path_, [&](auto vectors) ARBOLEDA_INLINE {
                                 const std::size_t n_met = count_meetings(vectors, query, work);
                                 found = to_shares(query, n_met, work);
                               });
                               return found;
                             });
  }

 private:
  // A leaf is large if it holds more than one in this many rows, so a tree has fewer such leaves.
  static constexpr std::size_t kLargeShare = 64;
  static constexpr std::size_t kLargeSize = 4;
  static constexpr std::size_t kChunk = 64;  // bytes, a multiple of any vector
  static constexpr std::size_t kMaxInByte = std::numeric_limits<std::uint8_t>::max();

  static std::size_t padded(std::size_t n_rows) { return round_up(n_rows, kChunk); }

  struct LargeLeaf {
    const std::uint8_t* tags;
    std::uint8_t tag;
  };

  struct Workspace {
    explicit Workspace(std::size_t n_rows)
        : meetings(padded(n_rows)), met(n_rows + 1), found(n_rows) {}

    std::vector<std::uint32_t> meetings;  // by row, and zero between queries
    std::vector<std::uint32_t> met;       // the rows for which they are not
    std::vector<LargeLeaf> large;
    std::vector<Neighbour> found;
  };

  bool is_large(Span<const std::uint32_t> leaf) const {
    return leaf.size() > std::max(kLargeSize, rows_.n_rows() / kLargeShare);
  }

  void tag(std::size_t tree) {
    std::uint8_t n_large = 0;
    for (std::uint32_t leaf = 0; leaf < rows_.leaf_limit(tree); ++leaf) {
      const Span<const std::uint32_t> rows = rows_.rows_in(tree, leaf);
      if (!is_large(rows)) continue;
      tags_[tree].resize(padded(n_rows()));
      ++n_large;
      for (const std::uint32_t row : rows) tags_[tree][row] = n_large;
    }
  }

  void list_trees_by_row(const Execution& execution) {
    n_words_ = divide_up(rows_.n_trees(), 64);
    trees_of_row_.resize(n_words_ * n_rows());
    execution.parallel_for(n_words_, [&](std::size_t word, const Execution&) {
      const std::size_t end = std::min(64 * (word + 1), rows_.n_trees());
      for (std::size_t row = 0; row < rows_.n_rows(); ++row) {
        std::uint64_t bits = 0;
        for (std::size_t tree = 64 * word; tree < end; ++tree) {
          bits =
              bits << 1 | static_cast<std::uint64_t>(rows_.leaf(tree, row) != LeafIndex::kNowhere);
        }
        trees_of_row_[row * n_words_ + word] = bits;
      }
    });
  }

  // Fills the workspace's `meetings` and `met`, and returns the number of rows met.
  template <class Vectors>
  ARBOLEDA_INLINE std::size_t count_meetings(Vectors vectors, std::uint32_t query,
                                             Workspace& work) const {
    std::uint32_t* const meetings = work.meetings.data();
    std::uint32_t* const met = work.met.data();
    std::size_t n_met = 0;
    work.large.clear();
    for (std::size_t tree = 0; tree < tags_.size(); ++tree) {
      const Span<const std::uint32_t> rows = rows_.rows_in(tree, queries_.leaf(tree, query));
      if (is_large(rows)) {
        work.large.push_back({tags_[tree].data(), tags_[tree][rows[0]]});
        continue;
      }
      for (const std::uint32_t row : rows) {
        met[n_met] = row;
        n_met += static_cast<std::size_t>(meetings[row]++ == 0);
      }
    }
    if (work.large.empty()) return n_met;

    const Span<const LargeLeaf> large = work.large;
    for (std::size_t first = 0; first < large.size(); first += kMaxInByte) {
      const std::size_t count = std::min(kMaxInByte, large.size() - first);
      add_meetings(vectors, large.subspan(first, count), work.meetings);
    }
    n_met = 0;
    for (std::uint32_t row = 0; row < rows_.n_rows(); ++row) {
      met[n_met] = row;
      n_met += static_cast<std::size_t>(meetings[row] > 0);
    }
    return n_met;
  }

  // For few enough leaves that a byte can count them.
  template <class Vectors>
  ARBOLEDA_INLINE static void add_meetings(Vectors /*vectors*/, Span<const LargeLeaf> leaves,
                                           Span<std::uint32_t> meetings) {
    using Bytes = typename Vectors::Bytes;
    constexpr std::size_t kLanes = sizeof(Bytes);
    for (std::size_t first = 0; first < meetings.size(); first += 2 * kLanes) {
      Bytes low{};
      Bytes high{};
      for (const LargeLeaf& leaf : leaves) {
        Bytes tags;
        load(tags, leaf.tags + first);
        low -= reinterpret_cast<Bytes>(tags == leaf.tag);  // a match is all ones, or -1
        load(tags, leaf.tags + first + kLanes);
        high -= reinterpret_cast<Bytes>(tags == leaf.tag);
      }
      std::array<std::uint8_t, 2 * kLanes> counts;
      store(counts.data(), low);
      store(counts.data() + kLanes, high);
      for (std::size_t i = 0; i < counts.size(); ++i) meetings[first + i] += counts[i];
    }
  }

  ARBOLEDA_INLINE std::size_t trees_in_common(std::size_t a, std::size_t b) const {
    if (n_words_ == 0) return tags_.size();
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
  VectorPath path_;
  std::vector<std::vector<std::uint8_t>> tags_;  // by tree, then row; zero in a small leaf
  std::size_t n_words_ = 0;
  std::vector<std::uint64_t> trees_of_row_;  // out of bag: a bit for each tree that left it out
};

}  // namespace

std::unique_ptr<Proximities> proximities_in_leaves(const LeafIndex& queries, const LeafIndex& rows,
                                                   VectorPath path, const Execution& execution) {
  return std::make_unique<LeafProximities>(queries, rows, path, execution);
}

std::unique_ptr<Proximities> proximities_in_matrix(const double* cells, std::size_t n_rows) {
  return std::make_unique<MatrixProximities>(cells, n_rows);
}

}  // namespace arboleda
