#ifndef ARBOLEDA_CORE_SCORING_PACKED_TREE_H
#define ARBOLEDA_CORE_SCORING_PACKED_TREE_H

// How an ensemble stores a tree, and reads it in place. This is part of the saved-model format.
//
// A tree is one vector of 32-bit words:
//
//   the number of nodes | two words a node | in regression, a float weight a leaf | records
//   | in a weighted forest, a float mass a node
//
// A node's first word is its link, whose lowest bit tells a split (1) from a leaf (0).
//
//   split     link: 1 | missing values go right | slot | gap. The left child is node + 1 + gap and
//             the right follows it. Slot 2 + j names variable j, and the second word is a float
//             cut or, for a factor, a bit for each level that goes against the missing values.
//             Slot 1 marks a split that does not fit this form: its second word locates a record.
//   leaf      In regression, the two words are the mean, less its lowest bit. With K classes, the
//             second is the weight as a float, and link / 2 is the only class or, from K on, K plus
//             the place of a record.
//
// Records, in which a double takes two words, the low one first:
//
//   split     kind, left child, variable, cut, length, then `length` words: the levels, in order,
//             that go against the missing values, or (variable, centre, coefficient) for each term
//   leaf      the class it votes for, the number of classes, then (class, share) for each
//
// Every index is checked as it is used, so damaged words raise DamagedModel and never crash.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "core/base/bits.h"
#include "core/outcome/outcome.h"
#include "core/tree/tree.h"

namespace arboleda {

using Word = std::uint32_t;

struct DamagedModel : std::runtime_error {
  DamagedModel() : std::runtime_error("The model is damaged: one of its trees cannot be read.") {}
};

// What a reader must know that a tree does not say.
struct TreeFormat {
  static constexpr Word kSplitBit = 1;
  static constexpr Word kMissingRightBit = 2;
  static constexpr int kSlotShift = 2;
  static constexpr Word kRecordSlot = 1;
  static constexpr Word kFirstVariableSlot = 2;
  static constexpr std::uint32_t kInlineLevels = 32;
  enum class Record : std::uint8_t { kThreshold, kSubset, kHyperplane, kBall };

  TreeFormat(Span<const std::uint32_t> variable_levels, std::uint32_t classes,
             bool with_masses = false)
      : n_levels(variable_levels),
        n_classes(classes),
        has_masses(with_masses),
        slot_bits(bit_width(variable_levels.size() + kFirstVariableSlot - 1)) {}

  // A leaf has one of two layouts: shares of the classes, or a mean.
  bool holds_shares() const { return n_classes > 0; }

  Word slot_mask() const { return (Word{1} << slot_bits) - 1; }
  Word slot(Word link) const { return (link >> kSlotShift) & slot_mask(); }
  int gap_shift() const { return kSlotShift + slot_bits; }

  Span<const std::uint32_t> n_levels;  // by variable, zero if numeric
  std::uint32_t n_classes;             // zero if leaves hold means
  bool has_masses;
  int slot_bits;
};

// The tree must have a side for missing values at every split, and no reversed question.
std::vector<Word> pack(const Tree& tree, const Outcome& outcome, const TreeFormat& format);

// Replaces the weights of the leaves of a tree from pack(). `weights` goes by node.
void set_leaf_weights(Span<Word> words, Span<const double> weights, const TreeFormat& format);

// A view of a packed tree. The words and the format must outlive it.
class PackedTree {
 public:
  PackedTree(Span<const Word> words, const TreeFormat& format);

  std::uint32_t n_nodes() const { return words_[0]; }
  const Word* nodes() const { return words_.data() + 1; }

  // The first child of a split; the second follows it.
  std::uint32_t left_child(std::uint32_t node) const;
  // The child to which a split sends a row, by whatever question.
  std::uint32_t child(std::uint32_t node, const Table& table, std::size_t row) const;

  bool is_leaf(std::uint32_t node) const { return (link(node) & TreeFormat::kSplitBit) == 0; }
  struct Branch {
    Split split;  // as unpack() gives it
    std::uint32_t left;
  };
  Branch branch(std::uint32_t node) const;
  // The training weight of a leaf that comes after `n_before` other leaves.
  double weight(std::uint32_t leaf, std::uint32_t n_before) const {
    const std::size_t place = 1 + 2 * std::size_t{n_nodes()} + n_before;
    return bit_cast<float>(format_->holds_shares() ? payload(leaf) : word(place));
  }

  // How much a leaf's prediction counts among those of other trees: see Node::mass.
  double mass(std::uint32_t leaf) const {
    return masses_ == nullptr ? 1 : bit_cast<float>(masses_[leaf]);
  }

  // What a leaf predicts.
  double mean(std::uint32_t leaf) const { return double_in(nodes() + 2 * std::size_t{leaf}); }
  std::uint32_t vote(std::uint32_t leaf) const {
    const Word code = link(leaf) >> 1;
    return code < format_->n_classes ? code : checked_class(word(code - format_->n_classes));
  }
  double mean_or_vote(std::uint32_t leaf) const {
    return format_->holds_shares() ? vote(leaf) : mean(leaf);
  }
  template <class Visit>
  void for_each_share(std::uint32_t leaf, const Visit& visit) const {
    const Word code = link(leaf) >> 1;
    if (code < format_->n_classes) return visit(code, 1.0);
    const std::size_t record = code - format_->n_classes;
    const Span<const Word> shares = words(record + 2, std::size_t{3} * word(record + 1));
    for (const Word* at = shares.begin(); at != shares.end(); at += 3) {
      visit(checked_class(at[0]), double_in(at + 1));
    }
  }

  // The same tree, with the same node numbers. An inner node's weight, mean and class shares come
  // from its leaves; counts, risks and gains are not stored. A subset lists only the levels that
  // go against the missing values.
  Tree unpack() const;
  // The same with nothing in its nodes but their splits and children.
  Tree unpack_splits() const;

 private:
  static double double_in(const Word* pair) {
    return bit_cast<double>(std::uint64_t{pair[1]} << 32 | pair[0]);
  }
  Word link(std::uint32_t node) const { return nodes()[2 * std::size_t{node}]; }
  Word payload(std::uint32_t node) const { return nodes()[2 * std::size_t{node} + 1]; }
  Word word(std::size_t index) const { return words(index, 1)[0]; }
  Span<const Word> words(std::size_t first, std::size_t count) const {
    if (first + count > words_.size()) throw DamagedModel();
    return words_.subspan(first, count);
  }
  std::uint32_t checked_class(Word label) const {
    if (label >= format_->n_classes) throw DamagedModel();
    return label;
  }

  struct SplitView;
  SplitView split_at(std::uint32_t node) const;
  Projection::Term term_of(const SplitView& split, std::size_t index) const;
  Projection projection_of(const SplitView& split) const;
  Split unpack_split(const SplitView& view) const;

  Span<const Word> words_;
  const TreeFormat* format_;
  const Word* masses_ = nullptr;
};

}  // namespace arboleda

#endif
