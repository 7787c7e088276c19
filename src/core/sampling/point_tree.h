#ifndef ARBOLEDA_CORE_SAMPLING_POINT_TREE_H
#define ARBOLEDA_CORE_SAMPLING_POINT_TREE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/bits.h"
#include "core/base/parallel.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// Some rows of a table as points in a k-d tree (Friedman, Bentley and Finkel 1977).
//
// A point's coordinates are its numeric columns, standardised over the given rows, and then its
// level numbers. The squared distance is Euclidean in the former, plus one for each factor that
// differs: the penalty of SMOTE-NC, a typical column's variance. A missing number stands at the
// mean, and a missing level is a level of its own.
//
// A "point" is a position in the given rows; a "slot" is a position in the order of the leaves.
class PointTree {
 public:
  // Leaves start at multiples of this, and the last is padded with slots that are infinitely far.
  static constexpr std::size_t kSlotBlock = 16;

  // Slots from `begin` to `end`. A branch's left child is the next node; a leaf has `right` zero.
  struct Node {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t right;
  };

  PointTree(const Table& table, Span<const std::uint32_t> rows, const Execution& execution);

  std::size_t n_numeric() const { return n_numeric_; }
  std::size_t n_coordinates() const { return n_coordinates_; }
  const Node& node(std::size_t index) const { return nodes_[index]; }
  std::uint32_t point_in(std::size_t slot) const { return points_[slot]; }

  // The squared distance between two slots.
  double distance(std::size_t a, std::size_t b) const {
    const double* x = exact(a);
    const double* z = exact(b);
    double sum = 0;
    for (std::size_t c = 0; c < n_numeric_; ++c) sum += (x[c] - z[c]) * (x[c] - z[c]);
    for (std::size_t c = n_numeric_; c < n_coordinates_; ++c) sum += x[c] != z[c] ? 1 : 0;
    return without_noise(sum);
  }

  // In single precision: a slot's coordinates, the sum of the squares of its numeric ones, and the
  // corners of the box around a node.
  const float* rough(std::size_t slot) const { return rough_.data() + slot * n_coordinates_; }
  float norm(std::size_t slot) const { return norms_[slot]; }
  const float* lows(std::size_t node) const { return boxes_.data() + 2 * node * n_coordinates_; }
  const float* highs(std::size_t node) const { return lows(node) + n_coordinates_; }

 private:
  // Rounds off the last 20 bits. Distances that are equal but for rounding error then tie, and the
  // tie is broken in the same way whatever the units of the columns.
  static double without_noise(double value) {
    constexpr std::uint64_t kLastKept = std::uint64_t{1} << 20;
    return bit_cast<double>((bit_cast<std::uint64_t>(value) + kLastKept / 2) & ~(kLastKept - 1));
  }

  void read_coordinates(const Table& table, Span<const std::uint32_t> rows);
  void add_node(std::uint32_t begin, std::uint32_t end, const Execution& execution);
  std::size_t widest_coordinate(std::size_t node) const;
  void fill_slots();
  const double* exact(std::size_t slot) const {
    return exact_.data() + points_[slot] * n_coordinates_;
  }

  std::size_t n_numeric_;
  std::size_t n_coordinates_;
  std::vector<double> exact_;  // by point
  std::vector<std::uint32_t> points_;
  std::vector<Node> nodes_;
  std::vector<float> boxes_;
  std::vector<float> rough_;
  std::vector<float> norms_;
};

}  // namespace arboleda

#endif
