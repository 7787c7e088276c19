#include "core/scoring/packed_tree.h"

#include <algorithm>
#include <cmath>

#include "core/base/simd.h"

namespace arboleda {
namespace {

using Record = TreeFormat::Record;

constexpr std::size_t kRecordHead = 6;
constexpr std::size_t kTermWords = 5;

Projection::Kind projection_kind(Record record) {
  return record == Record::kBall ? Projection::Kind::kBall : Projection::Kind::kHyperplane;
}

// Gives an inner node what its two children add up to. `merged` is a workspace.
void total_children(Tree& tree, Node& node, std::vector<ClassTotal>& merged) {
  const Node& left = tree.nodes[node.left];
  const Node& right = tree.nodes[node.left + 1];
  node.weight = left.weight + right.weight;
  const double right_part = node.weight > 0 ? right.weight / node.weight : 0.5;
  node.mean = left.mean + (right.mean - left.mean) * right_part;

  merged.clear();
  Span<const ClassTotal> a = tree.classes_of(left), b = tree.classes_of(right);
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool from_a = j == b.size() || (i < a.size() && a[i].label <= b[j].label);
    const std::uint32_t label = from_a ? a[i].label : b[j].label;
    double share = from_a ? a[i++].share * (1 - right_part) : 0;
    if (j < b.size() && b[j].label == label) share += b[j++].share * right_part;
    merged.push_back({label, share * node.weight, share});
  }
  tree.set_classes(node, merged);
}

}  // namespace

// A split in either of its two forms, with its indices checked.
struct PackedTree::SplitView {
  Record kind;
  std::uint32_t left;
  std::uint32_t variable;
  Side missing;
  double cut;
  Word level_mask;
  Span<const Word> tail;
};

PackedTree::PackedTree(Span<const Word> words, const TreeFormat& format)
    : words_(words), format_(&format) {
  if (words.size() < 3 || n_nodes() == 0 || n_nodes() > (words.size() - 1) / 2) {
    throw DamagedModel();
  }
  if (format.has_masses) masses_ = words.end() - n_nodes();
}

ARBOLEDA_INLINE inline PackedTree::SplitView PackedTree::split_at(std::uint32_t node) const {
  const Word its_link = link(node);
  const Word slot = format_->slot(its_link);
  SplitView split{};
  split.missing = (its_link & TreeFormat::kMissingRightBit) != 0 ? Side::kRight : Side::kLeft;
  if (slot == TreeFormat::kRecordSlot) {
    const Span<const Word> head = words(payload(node), kRecordHead);
    if (head[0] > static_cast<Word>(Record::kBall)) throw DamagedModel();
    split.kind = static_cast<Record>(head[0]);
    split.left = head[1];
    split.variable = head[2];
    split.cut = double_in(&head[3]);
    split.tail = words(payload(node) + kRecordHead, head[5]);
  } else {
    split.left = node + 1 + (its_link >> format_->gap_shift());
    split.variable = slot - TreeFormat::kFirstVariableSlot;
  }
  if (split.variable >= format_->n_levels.size() || split.left <= node ||
      split.left >= n_nodes() - 1) {
    throw DamagedModel();
  }
  if (slot == TreeFormat::kRecordSlot) return split;
  if (format_->n_levels[split.variable] > 0) {
    split.kind = Record::kSubset;
    split.level_mask = payload(node);
  } else {
    split.cut = bit_cast<float>(payload(node));
  }
  return split;
}

inline Projection::Term PackedTree::term_of(const SplitView& split, std::size_t index) const {
  const Word* const term = &split.tail[index * kTermWords];
  if (term[0] >= format_->n_levels.size()) throw DamagedModel();
  return {term[0], double_in(term + 1), double_in(term + 3)};
}

Projection PackedTree::projection_of(const SplitView& split) const {
  Projection projection{projection_kind(split.kind), {}};
  for (std::size_t i = 0; i < split.tail.size() / kTermWords; ++i) {
    projection.terms.push_back(term_of(split, i));
  }
  return projection;
}

std::uint32_t PackedTree::left_child(std::uint32_t node) const { return split_at(node).left; }

std::uint32_t PackedTree::child(std::uint32_t node, const Table& table, std::size_t row) const {
  const SplitView split = split_at(node);
  const bool is_projection = split.kind == Record::kHyperplane || split.kind == Record::kBall;
  const auto term_at = [&](std::size_t i) { return term_of(split, i); };
  const double value = is_projection
                           ? Projection::of(projection_kind(split.kind),
                                            split.tail.size() / kTermWords, term_at, table, row)
                           : table.at(row, split.variable);
  const bool missing_right = split.missing == Side::kRight;
  if (std::isnan(value)) return split.left + static_cast<std::uint32_t>(missing_right);
  if (split.kind != Record::kSubset) {
    return split.left + static_cast<std::uint32_t>(value >= split.cut);
  }

  const bool is_inline = value >= 1 && value <= TreeFormat::kInlineLevels && split.tail.empty();
  const bool against = is_inline ? ((split.level_mask >> (static_cast<Word>(value) - 1)) & 1) != 0
                                 : std::binary_search(split.tail.begin(), split.tail.end(), value);
  return split.left + static_cast<std::uint32_t>(missing_right != against);
}

ARBOLEDA_INLINE inline Split PackedTree::unpack_split(const SplitView& view) const {
  Split split;
  split.missing = view.missing;
  split.question.variable = view.variable;
  split.question.cut = view.cut;
  if (view.kind == Record::kSubset) {
    Subset subset;
    std::vector<std::uint32_t>& against = view.missing == Side::kRight ? subset.left : subset.right;
    against.assign(view.tail.begin(), view.tail.end());
    for_each_bit(view.level_mask, [&](std::uint32_t bit) { against.push_back(bit + 1); });
    for (const std::uint32_t level : against) {
      if (level == 0 || level > format_->n_levels[view.variable]) throw DamagedModel();
    }
    split.question.shape = std::make_shared<const Shape>(std::move(subset));
  } else if (view.kind != Record::kThreshold) {
    split.question.shape = std::make_shared<const Shape>(projection_of(view));
  }
  return split;
}

PackedTree::Branch PackedTree::branch(std::uint32_t node) const {
  const SplitView view = split_at(node);
  return {unpack_split(view), view.left};
}

Tree PackedTree::unpack_splits() const {
  Tree tree;
  tree.nodes.resize(n_nodes());
  std::vector<std::uint8_t> has_parent(n_nodes());
  for (std::uint32_t index = 0; index < n_nodes(); ++index) {
    if (index > 0 && has_parent[index] == 0) throw DamagedModel();
    if ((link(index) & TreeFormat::kSplitBit) == 0) continue;
    const SplitView view = split_at(index);
    if (has_parent[view.left] != 0 || has_parent[view.left + 1] != 0) throw DamagedModel();
    has_parent[view.left] = has_parent[view.left + 1] = 1;
    tree.nodes[index].left = view.left;
    tree.nodes[index].split = unpack_split(view);
  }
  return tree;
}

Tree PackedTree::unpack() const {
  Tree tree = unpack_splits();
  std::uint32_t n_leaves = 0;
  std::vector<ClassTotal> classes;
  for (std::uint32_t index = 0; index < n_nodes(); ++index) {
    Node& node = tree.nodes[index];
    if (!node.is_leaf()) continue;
    node.weight = weight(index, n_leaves++);
    if (!format_->holds_shares()) {
      node.mean = mean(index);
    } else {
      classes.clear();
      for_each_share(index, [&](std::uint32_t label, double share) {
        classes.push_back({label, share * node.weight, share});
      });
      tree.set_classes(node, classes);
    }
  }
  for (std::uint32_t index = n_nodes(); index-- > 0;) {
    if (!tree.nodes[index].is_leaf()) total_children(tree, tree.nodes[index], classes);
  }
  return tree;
}

}  // namespace arboleda
