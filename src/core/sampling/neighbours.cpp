#include "core/sampling/neighbours.h"

// A group of nearby queries walks the tree together, one query in each vector lane. Rough
// distances, in single precision, rule out boxes and points; each limit leaves room for their
// rounding error. The few points that pass are measured exactly, so the result does not depend on
// the rough arithmetic. Of equally distant points, the first met are kept.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "core/base/numbers.h"
#include "core/base/simd.h"
#include "core/sampling/point_tree.h"

namespace arboleda {
namespace {

constexpr std::size_t kGroup = 16;
constexpr std::size_t kGroupsPerTask = 16;

constexpr double kEpsilon = std::numeric_limits<float>::epsilon();

using Lanes = std::array<float, kGroup>;
using Candidate = std::pair<double, std::uint32_t>;  // a squared distance and a slot

// What std::pop_heap() and std::push_heap() would do, in one pass.
ARBOLEDA_INLINE inline void replace_top(Span<Candidate> heap, const Candidate& item) {
  std::size_t hole = 0;
  for (std::size_t child = 1; child < heap.size(); child = 2 * hole + 1) {
    if (child + 1 < heap.size() && heap[child] < heap[child + 1]) ++child;
    if (!(item < heap[child])) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = item;
}

template <class Ints>
ARBOLEDA_INLINE inline bool any_lane(const Ints& mask) {
  std::array<std::uint64_t, sizeof(Ints) / sizeof(std::uint64_t)> words;
  store(words.data(), mask);
  std::uint64_t any = 0;
#pragma GCC unroll 4
  for (const std::uint64_t word : words) any |= word;
  return any != 0;
}

class GroupSearch {
 public:
  // `queries` holds at most kGroup slots.
  GroupSearch(const PointTree& tree, Span<const std::uint32_t> queries, std::size_t k)
      : tree_(tree),
        queries_(queries),
        k_(k),
        coordinates_(tree.n_coordinates()),
        heaps_(queries.size() * k, {kInfinity, 0}) {
    box_limits_.fill(-kFloatInfinity);
    point_limits_.fill(-kFloatInfinity);
    for (std::size_t lane = 0; lane < queries.size(); ++lane) {
      for (std::size_t c = 0; c < coordinates_.size(); ++c) {
        coordinates_[c][lane] = tree.rough(queries[lane])[c];
      }
      box_limits_[lane] = point_limits_[lane] = kFloatInfinity;
    }
  }

  // Depth first, and of two children the one nearer to the group first.
  template <class Vectors>
  ARBOLEDA_INLINE void walk() {
    std::vector<std::pair<std::uint32_t, Lanes>> pending{{0, Lanes{}}};
    while (!pending.empty()) {
      const auto [index, gaps] = pending.back();
      pending.pop_back();
      if (!std::equal(gaps.begin(), gaps.end(), box_limits_.begin(), std::greater<>())) {
        const PointTree::Node& node = tree_.node(index);
        if (node.right == 0) {
          if (scan_leaf<Vectors>(node)) set_box_limits();
          continue;
        }
        std::pair near{index + 1, distances_to_box<Vectors>(index + 1)};
        std::pair far{node.right, distances_to_box<Vectors>(node.right)};
        const std::size_t middle = queries_.size() / 2;
        if (far.second[middle] < near.second[middle]) std::swap(near, far);
        pending.push_back(far);
        pending.push_back(near);
      }
    }
  }

  void write(Neighbours& found) {
    for (std::size_t lane = 0; lane < queries_.size(); ++lane) {
      Candidate* heap = &heaps_[lane * k_];
      std::sort_heap(heap, heap + k_);
      std::uint32_t* points = &found.points[tree_.point_in(queries_[lane]) * k_];
      for (std::size_t i = 0; i < k_; ++i) points[i] = tree_.point_in(heap[i].second);
    }
  }

 private:
  template <class Vectors>
  ARBOLEDA_INLINE Lanes distances_to_box(std::size_t node) const {
    using Floats = typename Vectors::Floats;
    const float* lows = tree_.lows(node);
    const float* highs = tree_.highs(node);
    const Floats zero{};
    const Floats one = zero + 1;
    Lanes distances;
    for (std::size_t lane = 0; lane < kGroup; lane += Vectors::kFloats) {
      Floats sum{};
      for (std::size_t c = 0; c < coordinates_.size(); ++c) {
        Floats x;
        load(x, &coordinates_[c][lane]);
        const Floats below = lows[c] - x;
        const Floats above = x - highs[c];
        Floats gap = below > above ? below : above;
        gap = gap > zero ? gap : zero;
        if (c >= tree_.n_numeric()) gap = gap < one ? gap : one;
        sum += gap * gap;
      }
      store(&distances[lane], sum);
    }
    return distances;
  }

  // Scores a tile of queries by points at a time, whose sums fill eight registers. For a query x
  // and a point z, the score x.z - |z|^2 / 2 - mismatches / 2 is (|x|^2 - distance) / 2.
  // Returns whether any point passed.
  template <class Vectors>
  ARBOLEDA_INLINE bool scan_leaf(const PointTree::Node& leaf) {
    using Floats = typename Vectors::Floats;
    using Words = typename Vectors::Words;
    constexpr std::size_t kWidth = Vectors::kFloats;
    constexpr std::size_t kVectors = kGroup / kWidth;
    constexpr std::size_t kTile = 8;
    static_assert(PointTree::kSlotBlock % (kTile / kVectors) == 0);
    const std::size_t n_numeric = tree_.n_numeric();
    const std::size_t n_coordinates = coordinates_.size();
    const Floats zero{};
    const Floats half = zero + 0.5F;

    bool any_passed = false;
    for (std::size_t first = leaf.begin; first < leaf.end; first += kTile / kVectors) {
      const float* points = tree_.rough(first);
      Floats scores[kTile];  // NOLINT(modernize-avoid-c-arrays): std::array drops the alignment
      Floats x;
#pragma GCC unroll 8
      for (std::size_t t = 0; t < kTile; ++t) scores[t] = -half * tree_.norm(first + t / kVectors);
      for (std::size_t c = 0; c < n_numeric; ++c) {
#pragma GCC unroll 8
        for (std::size_t t = 0; t < kTile; ++t) {
          load(x, &coordinates_[c][t % kVectors * kWidth]);
          scores[t] += x * points[t / kVectors * n_coordinates + c];
        }
      }
      for (std::size_t c = n_numeric; c < n_coordinates; ++c) {
#pragma GCC unroll 8
        for (std::size_t t = 0; t < kTile; ++t) {
          load(x, &coordinates_[c][t % kVectors * kWidth]);
          scores[t] -= x == points[t / kVectors * n_coordinates + c] ? zero : half;
        }
      }
      std::array<std::uint32_t, kGroup> passed;  // by lane, a bit for each of the tile's points
      Words any{};
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        load(x, &point_limits_[v * kWidth]);
        Words bits{};
#pragma GCC unroll 8
        for (std::uint32_t i = 0; i < kTile / kVectors; ++i) {
          bits = scores[i * kVectors + v] > -x ? bits | (1U << i) : bits;
        }
        store(&passed[v * kWidth], bits);
        any |= bits;
      }
      if (!any_lane(any)) continue;
      any_passed = true;
      for (std::size_t lane = 0; lane < kGroup; ++lane) {
        for_each_bit(passed[lane], [&](std::uint32_t bit) ARBOLEDA_INLINE {
          offer(lane, static_cast<std::uint32_t>(first + bit));
        });
      }
    }
    return any_passed;
  }

  ARBOLEDA_INLINE void offer(std::size_t lane, std::uint32_t slot) {
    if (slot == queries_[lane]) return;
    const Candidate offered{tree_.distance(queries_[lane], slot), slot};
    const Span<Candidate> heap(&heaps_[lane * k_], k_);
    if (offered.first >= heap[0].first) return;
    replace_top(heap, offered);
    const double worst = heap[0].first, norm = tree_.norm(queries_[lane]);
    point_limits_[lane] =
        static_cast<float>((worst - norm + error() * (worst + norm)) / 2 + floor_for(worst));
  }

  void set_box_limits() {
    for (std::size_t lane = 0; lane < queries_.size(); ++lane) {
      const double worst = heaps_[lane * k_].first, norm = tree_.norm(queries_[lane]);
      const double radius = std::sqrt(worst) * (1 + error()) + 2 * kEpsilon * std::sqrt(norm);
      box_limits_[lane] = static_cast<float>(radius * radius + floor_for(worst));
    }
  }

  // The limits let through whatever may be nearer than a lane's `worst` candidate. Such a point's
  // norm is at most twice the sum of the query's norm and `worst`, which bounds the rounding
  // errors. Nothing is nearer than zero, so a crowd of equal rows is not searched through.
  double error() const { return 4 * kEpsilon * static_cast<double>(coordinates_.size() + 4); }
  static double floor_for(double worst) {
    return worst > 0 ? std::numeric_limits<float>::min() / kEpsilon : -kInfinity;
  }

  const PointTree& tree_;
  Span<const std::uint32_t> queries_;
  std::size_t k_;
  std::vector<Lanes> coordinates_;
  std::vector<Candidate> heaps_;  // k for each lane, the farthest on top
  Lanes box_limits_;
  Lanes point_limits_;
};

}  // namespace

Neighbours nearest_neighbours(const Table& table, Span<const std::uint32_t> rows,
                              NeighbourSearch search, const Execution& execution) {
  if (rows.size() < 2 || search.k == 0) return {};
  Neighbours found{std::min(search.k, rows.size() - 1), {}};
  found.points.resize(search.n_queries * found.k);

  const PointTree tree(table, rows, execution);
  std::vector<std::uint32_t> queries;
  for (std::uint32_t slot = 0; slot < rows.size(); ++slot) {
    if (tree.point_in(slot) < search.n_queries) queries.push_back(slot);
  }
  constexpr std::size_t kTask = kGroup * kGroupsPerTask;
  const auto search_task = [&](std::size_t task, const Execution& worker) {
    const std::size_t end = std::min((task + 1) * kTask, queries.size());
    for (std::size_t first = task * kTask; first < end; first += kGroup) {
      worker.checkpoint();
      GroupSearch group(tree, {&queries[first], std::min(kGroup, end - first)}, found.k);
      with_vectors<VectorPath::kAvx512>(execution.vector_path(), [&](auto vectors) ARBOLEDA_INLINE {
        group.walk<decltype(vectors)>();
      });
      group.write(found);
    }
  };
  execution.parallel_for(divide_up(queries.size(), kTask), search_task);
  return found;
}

}  // namespace arboleda
