#include "core/scoring/lane_router.h"

#include <algorithm>
#include <cstring>

namespace arboleda {
namespace {

// Marks the place of a row that needs no walk: it is at its leaf, or is not routed.
constexpr Word kSettled = Word{1} << 31;

// Copies item indices[i] of `source` to item i of `target`. Loads one by one are quicker than some
// processors' gathers, and need no path of their own.
template <std::size_t kItemWords, std::size_t kCount>
ARBOLEDA_INLINE inline void gather(const Word* source, const Word* indices, Word* target) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kCount; ++i) {
    std::memcpy(target + kItemWords * i, source + kItemWords * indices[i],
                kItemWords * sizeof(Word));
  }
}

}  // namespace

// The way of the block down one tree.
template <class Vectors, bool kHasNan>
class LaneRouter::Descent {
 public:
  ARBOLEDA_INLINE Descent(LaneRouter& router, const PackedTree& tree)
      : router_(router),
        tree_(tree),
        nodes_(tree.nodes()),
        n_nodes_(tree.n_nodes()),
        n_variables_(static_cast<Word>(router.table_.n_columns())),
        slot_mask_(router.format_.slot_mask()),
        gap_shift_(router.format_.gap_shift()),
        n_rows_(router.n_rows_),
        stride_(router.block_.stride()),
        block_(router.block_.cells()),
        places_(router.places_.data()),
        walkers_(*router.walkers_) {}

  // Breadth first, so that one sweep seldom waits for the one before it.
  ARBOLEDA_INLINE void sweep_crowds(std::uint32_t n_routed) const {
    // A sweep costs about as much as a step of this many walkers.
    const std::size_t least_crowd = n_rows_ / kLanes + 12;
    std::vector<Crowd>& crowds = router_.crowds_;
    crowds.clear();
    crowds.push_back({0, n_routed});
    for (std::size_t next = 0; next < crowds.size(); ++next) {
      const Crowd crowd = crowds[next];
      if (tree_.is_leaf(crowd.node)) continue;
      const Word left = tree_.left_child(crowd.node);
      // In a damaged tree, other rows may have reached the right child another way.
      const std::uint32_t n_right = std::min(sweep(crowd.node, left), crowd.size);
      if (crowd.size - n_right >= least_crowd) crowds.push_back({left, crowd.size - n_right});
      if (n_right >= least_crowd) crowds.push_back({left + 1, n_right});
    }
  }

  // New walkers set out as others arrive.
  ARBOLEDA_INLINE void walk() const {
    std::size_t n_moving = 0;
    for (std::size_t next_row = 0; next_row < n_rows_ || n_moving > 0;) {
      for (; next_row < n_rows_ && n_moving + kLanes <= kWalkers; next_row += kLanes) {
        n_moving += enlist(next_row, n_moving);
      }
      n_moving = advance(n_moving);
    }
  }

 private:
  using Words = typename Vectors::Words;
  using Ints = typename Vectors::Ints;
  using Floats = typename Vectors::Floats;
  static constexpr std::size_t kLanes = Vectors::kFloats;

  // Of one link or a vector of them. It is at least n_variables_ unless the split is inline.
  template <class Link>
  ARBOLEDA_INLINE void read_variable(const Link& link, Link& variable) const {
    const Link split = link & (0 - (link & TreeFormat::kSplitBit));
    variable = ((split >> TreeFormat::kSlotShift) & slot_mask_) - TreeFormat::kFirstVariableSlot;
  }

  // Sets each lane of `chosen` to that of `left` or `right`, as an inline split sends its cell.
  ARBOLEDA_INLINE static void choose(const Words& links, const Words& payloads, const Words& cells,
                                     const Words& left, const Words& right, Words& chosen) {
    chosen = Floats(cells) >= Floats(payloads) ? right : left;
    if constexpr (kHasNan) {
      const Words level = cells & (TreeFormat::kInlineLevels - 1);
      const Words against = (payloads >> level) & (cells >> FloatBlock::kLevelBit);
      const Words turn = (links / TreeFormat::kMissingRightBit ^ against) & 1;
      const Words by_level = turn != 0 ? right : left;
      chosen = Floats(cells) != Floats(cells) ? by_level : chosen;
    }
  }

  ARBOLEDA_INLINE Word place_at(Word node) const {
    return tree_.is_leaf(node) ? node | kSettled : node;
  }

  // Moves the rows at a split to its children, and counts those that go right.
  ARBOLEDA_INLINE std::uint32_t sweep(Word node, Word left_child) const {
    const Word link = nodes_[2 * std::size_t{node}];
    Word variable;
    read_variable(link, variable);
    if (variable >= n_variables_) return sweep_record(node, left_child);
    const Words links = Words{} + link;
    const Words payloads = Words{} + nodes_[2 * std::size_t{node} + 1];
    const Words left = Words{} + place_at(left_child);
    const Words right = Words{} + place_at(left_child + 1);
    const Word* const column = block_ + std::size_t{variable} * stride_;
    Ints n_right{};
#pragma GCC unroll 2
    for (std::size_t row = 0; row < n_rows_; row += kLanes) {
      Words places, cells, children;
      load(places, places_ + row);
      load(cells, column + row);
      choose(links, payloads, cells, left, right, children);
      places = places == node ? children : places;
      store(places_ + row, places);
      n_right = places == right ? n_right + 1 : n_right;
    }
    return static_cast<std::uint32_t>(sum_lanes(n_right));
  }

  // The same for a split that is not inline, which is read row by row.
  ARBOLEDA_INLINE std::uint32_t sweep_record(Word node, Word left_child) const {
    std::uint32_t n_right = 0;
    for (std::size_t first = 0; first < n_rows_; first += kWalkers) {
      std::size_t n_found = 0;
      for (std::size_t row = first; row < std::min(first + kWalkers, n_rows_); row += kLanes) {
        Words places, rows;
        load(places, places_ + row);
        number_lanes(rows, static_cast<Word>(row));
        n_found += store_marked(&walkers_.rows[n_found], rows, Ints(places == node));
      }
      for (const Word row : Span<const Word>(walkers_.rows.data(), n_found)) {
        const Word child = router_.child(tree_, node, row);
        places_[row] = child;
        n_right += child - left_child;
      }
    }
    return n_right;
  }

  // Makes walkers, from number `first` on, of a vector's rows that are not settled.
  ARBOLEDA_INLINE std::size_t enlist(std::size_t row, std::size_t first) const {
    Words places, rows;
    load(places, places_ + row);
    store(places_ + row, places & ~kSettled);
    number_lanes(rows, static_cast<Word>(row));
    const Ints is_unsettled = ~Ints(places);
    store_marked(&walkers_.rows[first], rows, is_unsettled);
    return store_marked(&walkers_.nodes[first], places, is_unsettled);
  }

  // Takes each walker one step, and returns how many still move. The four stages follow one
  // another at a distance, so that loads overlap arithmetic and none waits for the last one's
  // stores.
  ARBOLEDA_INLINE std::size_t advance(std::size_t n_walkers) const {
    constexpr std::size_t kLag = 64;
    Walkers& all = walkers_;
    store(&all.rows[n_walkers], Words{});
    store(&all.nodes[n_walkers], Words{});
    std::size_t n_moving = 0;
    std::size_t n_halted = 0;
    for (std::size_t front = 0; front < n_walkers + 3 * kLag; front += kLanes) {
      std::size_t i = front;  // below zero it wraps, and is no walker
      if (i < n_walkers) gather<2, kLanes>(nodes_, &all.nodes[i], &all.questions[2 * i]);
      i -= kLag;
      if (i < n_walkers) locate_cells(i);
      i -= kLag;
      if (i < n_walkers) gather<1, kLanes>(block_, &all.offsets[i], &all.cells[i]);
      i -= kLag;
      if (i < n_walkers) step(i, n_walkers, n_moving, n_halted);
    }
    // A walker halts at its leaf, at a split that is a record, or at damage, which child() reports.
    for (std::size_t i = 0; i < n_halted; ++i) {
      const Word row = all.halted_rows[i];
      const Word node = all.halted_nodes[i];
      places_[row] = node;
      if (tree_.is_leaf(node)) continue;
      all.rows[n_moving] = row;
      all.nodes[n_moving++] = router_.child(tree_, node, row);
    }
    return n_moving;
  }

  ARBOLEDA_INLINE void locate_cells(std::size_t first) const {
    Words links, payloads, variables, rows;
    load_pairs(links, payloads, &walkers_.questions[2 * first]);
    load(rows, &walkers_.rows[first]);
    read_variable(links, variables);
    store(&walkers_.offsets[first], variables < n_variables_ ? rows + variables * stride_ : rows);
  }

  // Adds each of a vector's walkers to those that move, at its next node, or to those that halt.
  ARBOLEDA_INLINE void step(std::size_t first, std::size_t n_walkers, std::size_t& n_moving,
                            std::size_t& n_halted) const {
    Words links, payloads, variables, rows, nodes, cells, children;
    load_pairs(links, payloads, &walkers_.questions[2 * first]);
    load(rows, &walkers_.rows[first]);
    load(nodes, &walkers_.nodes[first]);
    load(cells, &walkers_.cells[first]);
    read_variable(links, variables);
    const Words left = nodes + 1 + (links >> gap_shift_);
    choose(links, payloads, cells, left, left + 1, children);

    // These marks hold where they are negative.
    Ints is_walker;
    number_lanes(is_walker,
                 static_cast<std::int32_t>(first) - static_cast<std::int32_t>(n_walkers));
    const Words is_inline = ~variables & (variables - n_variables_);
    const Words has_children = left - (n_nodes_ - 1);
    const Ints moves = is_walker & Ints(is_inline & has_children);
    const Ints halts = is_walker ^ moves;
    store_marked(&walkers_.rows[n_moving], rows, moves);
    n_moving += store_marked(&walkers_.nodes[n_moving], children, moves);
    store_marked(&walkers_.halted_rows[n_halted], rows, halts);
    n_halted += store_marked(&walkers_.halted_nodes[n_halted], nodes, halts);
  }

  LaneRouter& router_;
  const PackedTree& tree_;
  // Copies, which no store to a word can change, so that they stay in registers.
  const Word* const nodes_;
  const Word n_nodes_;
  const Word n_variables_;
  const Word slot_mask_;
  const int gap_shift_;
  const std::size_t n_rows_;
  const Word stride_;
  const Word* const block_;
  Word* const places_;
  Walkers& walkers_;
};

LaneRouter::LaneRouter(const Table& table, const TreeFormat& format, std::size_t max_rows,
                       VectorPath path)
    : table_(table),
      format_(format),
      path_(path),
      block_(table, max_rows),
      places_(max_rows + kMostLanes),
      walkers_(new Walkers) {
  if (table.n_columns() != format.n_levels.size()) throw DamagedModel();
}

void LaneRouter::start_block(std::size_t begin, std::size_t size) {
  begin_ = begin;
  n_rows_ = size;
  block_.fill(begin, size, path_);
}

const std::uint32_t* LaneRouter::route(const PackedTree& tree, Span<const std::uint32_t> rows) {
  Word* const places = places_.data();
  // Bytes of ones make settled places.
  const std::size_t n_at_root = rows.size() == n_rows_ ? n_rows_ : 0;
  std::memset(places, 0, n_at_root * sizeof(Word));
  std::memset(places + n_at_root, 0xff, (n_rows_ - n_at_root + kMostLanes) * sizeof(Word));
  for (std::size_t i = n_at_root; i < rows.size(); ++i) places[rows[i]] = 0;

  with_vectors<VectorPath::kAvx512>(path_, [&](auto vectors) ARBOLEDA_INLINE {
    const auto run = [&](const auto& descent) ARBOLEDA_INLINE {
      descent.sweep_crowds(static_cast<std::uint32_t>(rows.size()));
      descent.walk();
    };
    using Vectors = decltype(vectors);
    block_.has_nan() ? run(Descent<Vectors, true>(*this, tree))
                     : run(Descent<Vectors, false>(*this, tree));
  });
  return places;
}

}  // namespace arboleda
