// Writes the format that packed_tree.h describes.

#include <cmath>
#include <limits>

#include "core/scoring/packed_tree.h"

namespace arboleda {
namespace {

using Record = TreeFormat::Record;

bool is_float(double value) {
  return std::isinf(value) || (std::abs(value) <= std::numeric_limits<float>::max() &&
                               static_cast<float>(value) == value);
}

Word float_word(double value) { return bit_cast<Word>(static_cast<float>(value)); }

class Packer {
 public:
  Packer(const Tree& tree, const Outcome& outcome, const TreeFormat& format)
      : tree_(tree), outcome_(outcome), format_(format) {}

  std::vector<Word> pack() {
    const std::size_t n_nodes = tree_.nodes.size();
    next_weight_ = 1 + 2 * n_nodes;
    words_.resize(next_weight_ + (format_.holds_shares() ? 0 : (n_nodes + 1) / 2));
    words_[0] = static_cast<Word>(n_nodes);
    for (std::uint32_t index = 0; index < n_nodes; ++index) {
      const Node& node = tree_.nodes[index];
      const std::uint64_t both = node.is_leaf() ? pack_leaf(node) : pack_split(node, index);
      words_[1 + 2 * std::size_t{index}] = static_cast<Word>(both);
      words_[2 + 2 * std::size_t{index}] = static_cast<Word>(both >> 32);
    }
    if (format_.has_masses) {
      for (const Node& node : tree_.nodes) words_.push_back(float_word(node.mass));
    }
    if (words_.size() + format_.n_classes > std::numeric_limits<std::int32_t>::max()) {
      throw std::length_error("A tree is too large to store. Raise its least node size.");
    }
    words_.shrink_to_fit();
    return std::move(words_);
  }

 private:
  static std::uint64_t node_of(Word link, Word payload) {
    return std::uint64_t{payload} << 32 | link;
  }
  Word end() const { return static_cast<Word>(words_.size()); }
  void append(double value) {
    const auto bits = bit_cast<std::uint64_t>(value);
    words_.insert(words_.end(), {static_cast<Word>(bits), static_cast<Word>(bits >> 32)});
  }

  std::uint64_t pack_leaf(const Node& node) {
    if (!format_.holds_shares()) {
      words_[next_weight_++] = float_word(node.weight);
      return bit_cast<std::uint64_t>(node.mean) & ~std::uint64_t{TreeFormat::kSplitBit};
    }
    const Span<const ClassTotal> classes = tree_.classes_of(node);
    if (classes.size() == 1) return node_of(classes[0].label << 1, float_word(node.weight));
    const Word code = format_.n_classes + end();
    words_.insert(words_.end(), {outcome_.vote(classes), node.n_classes});
    for (const ClassTotal& total : classes) {
      words_.push_back(total.label);
      append(total.share);
    }
    return node_of(code << 1, float_word(node.weight));
  }

  std::uint64_t pack_split(const Node& node, std::uint32_t index) {
    const Question& question = node.split.question;
    const bool missing_right = node.split.missing == Side::kRight;
    const Word flags = TreeFormat::kSplitBit | (missing_right ? TreeFormat::kMissingRightBit : 0);
    const std::uint64_t link =
        std::uint64_t{node.left - index - 1} << format_.gap_shift() |
        (TreeFormat::kFirstVariableSlot + question.variable) << TreeFormat::kSlotShift | flags;
    Span<const std::uint32_t> against;
    if (const Subset* subset = question.subset()) {
      against = missing_right ? subset->left : subset->right;
    }

    if (link <= std::numeric_limits<Word>::max()) {
      if (!question.shape && is_float(question.cut)) {
        return node_of(static_cast<Word>(link), float_word(question.cut));
      }
      if (question.subset() && format_.n_levels[question.variable] <= TreeFormat::kInlineLevels) {
        Word mask = 0;
        for (const std::uint32_t level : against) mask |= Word{1} << (level - 1);
        return node_of(static_cast<Word>(link), mask);
      }
    }
    const Word record = end();
    append_split_record(node, against);
    return node_of(TreeFormat::kRecordSlot << TreeFormat::kSlotShift | flags, record);
  }

  void append_split_record(const Node& node, Span<const std::uint32_t> against) {
    const Question& question = node.split.question;
    const Projection* projection = question.projection();
    Record kind = question.subset() ? Record::kSubset : Record::kThreshold;
    if (projection != nullptr) {
      kind = projection->kind == Projection::Kind::kBall ? Record::kBall : Record::kHyperplane;
    }
    words_.insert(words_.end(), {static_cast<Word>(kind), node.left, question.variable});
    append(question.cut);
    const std::size_t length = words_.size();
    words_.push_back(0);
    words_.insert(words_.end(), against.begin(), against.end());
    if (projection != nullptr) {
      for (const Projection::Term& term : projection->terms) {
        words_.push_back(term.variable);
        append(term.centre);
        append(term.coefficient);
      }
    }
    words_[length] = static_cast<Word>(words_.size() - length - 1);
  }

  const Tree& tree_;
  const Outcome& outcome_;
  const TreeFormat& format_;
  std::vector<Word> words_;
  std::size_t next_weight_ = 0;
};

}  // namespace

std::vector<Word> pack(const Tree& tree, const Outcome& outcome, const TreeFormat& format) {
  return Packer(tree, outcome, format).pack();
}

void set_leaf_weights(Span<Word> words, Span<const double> weights, const TreeFormat& format) {
  std::size_t next_weight = 1 + 2 * weights.size();
  for (std::size_t node = 0; node < weights.size(); ++node) {
    if ((words[1 + 2 * node] & TreeFormat::kSplitBit) != 0) continue;
    words[format.holds_shares() ? 2 + 2 * node : next_weight++] = float_word(weights[node]);
  }
}

}  // namespace arboleda
