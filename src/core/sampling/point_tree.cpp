#include "core/sampling/point_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/numbers.h"
#include "core/sampling/columns.h"

namespace arboleda {
namespace {

constexpr std::uint32_t kLeafSize = 64;

}  // namespace

PointTree::PointTree(const Table& table, Span<const std::uint32_t> rows, const Execution& execution)
    : n_numeric_(std::count(table.n_levels.begin(), table.n_levels.end(), 0U)),
      n_coordinates_(table.n_columns()),
      points_(rows.size()) {
  std::iota(points_.begin(), points_.end(), 0);
  read_coordinates(table, rows);
  add_node(0, static_cast<std::uint32_t>(rows.size()), execution);
  fill_slots();
}

void PointTree::read_coordinates(const Table& table, Span<const std::uint32_t> rows) {
  exact_.resize(rows.size() * n_coordinates_);
  std::size_t next_numeric = 0;
  std::size_t next_factor = n_numeric_;
  for (std::size_t j = 0; j < n_coordinates_; ++j) {
    const ColumnSample column(table.columns[j], rows);
    const bool is_factor = table.is_factor(j);
    const std::size_t c = is_factor ? next_factor++ : next_numeric++;
    for (std::size_t point = 0; point < rows.size(); ++point) {
      const double value = column.values[point];
      const double level = std::isnan(value) ? 0 : value;
      exact_[point * n_coordinates_ + c] = is_factor ? level : column.standardised(value);
    }
  }
}

// Halves the slots along the widest side of their box, so the depth is logarithmic.
void PointTree::add_node(std::uint32_t begin, std::uint32_t end, const Execution& execution) {
  const std::size_t index = nodes_.size();
  nodes_.push_back({begin, end, 0});
  boxes_.insert(boxes_.end(), n_coordinates_, kFloatInfinity);
  boxes_.insert(boxes_.end(), n_coordinates_, -kFloatInfinity);
  float* low = boxes_.data() + 2 * index * n_coordinates_;
  float* high = low + n_coordinates_;
  for (std::size_t slot = begin; slot < end; ++slot) {
    const double* x = exact(slot);
    for (std::size_t c = 0; c < n_coordinates_; ++c) {
      low[c] = std::min(low[c], static_cast<float>(x[c]));
      high[c] = std::max(high[c], static_cast<float>(x[c]));
    }
  }
  if (end - begin <= kLeafSize || n_coordinates_ == 0) return;

  execution.checkpoint();
  const double* keys = exact_.data() + widest_coordinate(index);
  const auto middle = static_cast<std::uint32_t>(begin + round_up((end - begin) / 2, kSlotBlock));
  std::nth_element(points_.begin() + begin, points_.begin() + middle, points_.begin() + end,
                   [&](std::uint32_t a, std::uint32_t b) {
                     return keys[a * n_coordinates_] < keys[b * n_coordinates_];
                   });
  add_node(begin, middle, execution);
  nodes_[index].right = static_cast<std::uint32_t>(nodes_.size());
  add_node(middle, end, execution);
}

std::size_t PointTree::widest_coordinate(std::size_t node) const {
  const auto width = [&](std::size_t c) {
    const float extent = highs(node)[c] - lows(node)[c];
    return c < n_numeric_ ? extent : std::min(extent, 1.0F);
  };
  std::size_t widest = 0;
  for (std::size_t c = 1; c < n_coordinates_; ++c) {
    if (width(c) > width(widest)) widest = c;
  }
  return widest;
}

void PointTree::fill_slots() {
  norms_.assign(round_up(points_.size(), kSlotBlock), kFloatInfinity);
  rough_.resize(norms_.size() * n_coordinates_);
  for (std::size_t slot = 0; slot < points_.size(); ++slot) {
    const double* x = exact(slot);
    std::transform(x, x + n_coordinates_, rough_.data() + slot * n_coordinates_,
                   [](double value) { return static_cast<float>(value); });
    norms_[slot] = static_cast<float>(std::inner_product(x, x + n_numeric_, x, 0.0));
  }
}

}  // namespace arboleda
