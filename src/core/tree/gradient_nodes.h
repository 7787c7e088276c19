#ifndef ARBOLEDA_CORE_TREE_GRADIENT_NODES_H
#define ARBOLEDA_CORE_TREE_GRADIENT_NODES_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/team.h"
#include "core/split/gradient_search.h"
#include "core/tree/growth.h"

namespace arboleda {

// Leaves are numbered in a byte.
constexpr std::uint32_t kMostGradientLeaves = 256;

struct NewtonRules {
  double penalty = 0;  // on the square of a leaf's value
  // A variable of many bins may be cut only within a random stretch of this share of a node. That
  // spreads the cuts of successive trees, and so smooths their sum (Geurts et al. 2006).
  double window = 1;
};

// A split as it sends binned rows on. Those that go left keep their number, and the others take
// the next that is free.
struct BinFork {
  BinQuestion question;
  Bin number;
};

// The nodes of a tree that takes one step of Newton's method, for the grower. A node's mean is its
// step. A team shares each large node: every member has its own stripe of the rows.
class GradientNodes {
 public:
  struct Task {
    std::uint32_t node;
    std::uint32_t depth;
    std::uint32_t count;
    Bin number;
    Derivatives total;
    std::size_t histogram;
  };

  // The rows of the next tree, which the caller fills in.
  struct Sample {
    const BinnedTable* table = nullptr;
    Buffer<Derivatives> derivatives;              // by row of the table
    std::vector<Span<const std::uint32_t>> rows;  // by stripe
    double gradient_unit = 1;
    double curvature_unit = 1;
    std::int32_t greatest_curvature = 1;  // of any one row
  };

  GradientNodes(Span<const Bins> bins, const GrowthRules& rules, const NewtonRules& newton,
                Team& team, VectorPath path);

  Sample& sample() { return sample_; }

  Task root();
  bool is_promising(const Task& task) const {
    return task.count / 2 >= rules_.split.least_side.count;
  }
  std::optional<std::array<Task, 2>> split(const Task& task, Span<const std::uint32_t> drawn,
                                           Random& random, const Execution& execution);
  Tree& settle() { return tree_; }

  // The last tree's splits, in the order in which they were made, and its leaves by number.
  Span<const BinFork> forks() const { return forks_; }
  Span<const std::uint32_t> leaves() const { return leaves_; }

 private:
  // Each split moves a node's rows to the same places of the other buffer.
  struct alignas(kCacheLine) Stripe {
    std::array<Buffer<std::uint32_t>, 2> buffers;
    struct Range {
      const std::uint32_t* rows;
      std::size_t begin;
      std::size_t size;
    };
    std::vector<Range> by_node;
    GradientHistogram histogram;
  };

  void set_limits(const Task& task, Span<const std::uint32_t> drawn, Random& random);
  std::array<std::uint32_t, 2> partition(const Task& task, const BinQuestion& question);
  std::size_t add_up(const Task& task);
  void give_histograms(const Task& parent, std::array<Task, 2>& children);
  Task add_node(Derivatives total, std::uint32_t depth, std::uint32_t count, std::size_t number);
  Split split_of(const BinSplit& found) const;

  Span<const Bins> bins_;
  const GrowthRules& rules_;
  const NewtonRules& newton_;
  Team& team_;
  GradientSearch search_;
  Sample sample_;
  std::vector<Stripe> stripes_;
  std::vector<GradientHistogram> histograms_;
  std::vector<std::size_t> spare_histograms_;
  GradientSearch::Limits limits_;
  Buffer<Bin> room_;  // for a column of a sparse table
  Tree tree_;
  std::vector<BinFork> forks_;
  std::vector<std::uint32_t> leaves_;
};

}  // namespace arboleda

#endif
