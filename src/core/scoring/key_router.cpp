#include "core/scoring/key_router.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "core/base/lanes.h"
#include "core/base/shuffles.h"

namespace arboleda {
namespace {

using Words = BaselineVectors::Words;
using Ints = BaselineVectors::Ints;
using Bytes = BaselineVectors::Bytes;
constexpr std::size_t kWords = BaselineVectors::kFloats;

constexpr Word kSignBit = Word{1} << 31;
constexpr Word kVariableMark = 1;
constexpr Word kFactorMark = 2;

// Up to this size, it is quicker to put every question to every row than to walk.
constexpr Word kMostSweptNodes = 127;

// So many walkers go side by side, which overlaps their loads. Once they are as deep as a balanced
// tree, those that have arrived are dropped every few steps.
constexpr std::size_t kAbreast = 8;
constexpr int kStepsPerStage = 3;

// From the bits of floats, or of one. Both zeros have one key.
template <class Bits>
Bits key_of_float(Bits bits) {
  const Bits sign = 0 - (bits >> 31);
  return ((bits & ~kSignBit) ^ sign) - sign;
}

Word key_of_number(double value) {
  const auto nearest = static_cast<float>(value);
  if (std::isnan(value)) return kSignBit;
  return key_of_float(bit_cast<Word>(nearest)) - static_cast<Word>(nearest > value);
}

Word key_of_level(double level) {
  const bool is_inline = level >= 1 && level <= TreeFormat::kInlineLevels;
  return is_inline ? kSignBit >> (static_cast<Word>(level) - 1) : 0;
}

}  // namespace

KeyRouter::KeyRouter(const Table& table, const TreeFormat& format, std::size_t max_rows)
    : table_(table),
      format_(format),
      stride_(column_stride(max_rows + 1)),
      keys_(stride_ * table.n_columns(), 0),
      column_of_slot_(format.slot_mask() + std::size_t{1}, 0),
      small_places_(stride_),
      places_(stride_),
      walkers_(max_rows + kAbreast) {
  if (table.n_columns() != format.n_levels.size()) throw DamagedModel();
  for (std::size_t j = 0; j < table.n_columns(); ++j) {
    column_of_slot_[TreeFormat::kFirstVariableSlot + j] =
        static_cast<Word>(j * stride_) | kVariableMark | (table.is_factor(j) ? kFactorMark : 0);
  }
}

void KeyRouter::start_block(std::size_t begin, std::size_t size) {
  begin_ = begin;
  n_rows_ = size;
  for (std::size_t j = 0; j < table_.n_columns(); ++j) {
    const double* const values = table_.columns[j] + begin;
    const bool is_factor = table_.is_factor(j);
    std::transform(values, values + size, &keys_[j * stride_], [=](double value) {
      return is_factor ? key_of_level(value) : key_of_number(value);
    });
  }
}

// Returns whether it shut the gate of any split.
bool KeyRouter::make_gates(const PackedTree& tree) {
  const Word n_nodes = tree.n_nodes();
  const Word slot_mask = format_.slot_mask();
  const int gap_shift = format_.gap_shift();
  const Word* const nodes = tree.nodes();
  const Word* const column_of_slot = column_of_slot_.data();
  Gate* const gates = scratch(gates_, n_nodes + kWords).data();
  // The last vector is filled up with leaves.
  const Word n_whole = n_nodes - n_nodes % kWords;
  std::array<Word, 2 * kWords> rest{};
  std::copy(nodes + 2 * std::size_t{n_whole}, nodes + 2 * std::size_t{n_nodes}, rest.begin());

  Words shut_links{};
  for (Word first = 0; first < n_nodes; first += kWords) {
    const Word* const pairs = first < n_whole ? nodes + 2 * std::size_t{first} : rest.data();
    Words links, payloads, columns, own;
    load_pairs(links, payloads, pairs);
    set_elements(columns, [&](std::size_t i) {
      return column_of_slot[(pairs[2 * i] >> TreeFormat::kSlotShift) & slot_mask];
    });
    number_lanes(own, first + 1);
    const Words left = own + 1 + (links >> gap_shift);
    const Ints is_open = ((links & columns & ~left & 1) != 0) & (left < n_nodes);
    const Ints is_factor = (columns & kFactorMark) != 0;
    const auto missing_right = Words((links & TreeFormat::kMissingRightBit) != 0);
    // A number that exceeds the bound goes against the missing values, and a level with them.
    const Words factors = is_factor ? payloads : missing_right | 1;
    const Words bounds = ((key_of_float(payloads) - 1) ^ missing_right) | Words(is_factor);
    const Words next = left - (missing_right ^ Words(is_factor));
    shut_links |= links & ~Words(is_open);
    const Words starts = columns & ~(kVariableMark | kFactorMark);
    const Words open_factors = is_open ? factors : 0, open_bounds = is_open ? bounds : 0;
    const Words nexts = is_open ? next : own;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kWords; ++i) {
      store(gates + first + 1 + i, Words{starts[i], open_factors[i], open_bounds[i], nexts[i]});
    }
  }
  return sum_lanes(Ints(shut_links & TreeFormat::kSplitBit)) > 0;
}

// Takes all the block's rows from the root to a shut gate. A row's gate is one byte, so a vector
// holds those of four vectors of keys: byte k of each word belongs to the k-th.
void KeyRouter::sweep(Word n_nodes) {
  std::uint8_t* const small_places = small_places_.data();
  const std::size_t n_rows = round_up(n_rows_, sizeof(Bytes));
  std::fill_n(small_places, n_rows, 1);
  for (Word own = 1; own <= n_nodes; ++own) {
    const Gate gate = gates_[own];
    if (gate.next == own) continue;
    const Word* const column = &keys_[gate.column];
    const auto ask_all = [&](const auto factor) {
      for (std::size_t row = 0; row < n_rows; row += sizeof(Bytes)) {
        Words moves = Words{} + (own ^ gate.next) * 0x01010101;
#pragma GCC unroll 4
        for (std::size_t k = 0; k < 4; ++k) {
          Words keys;
          load(keys, column + row + k * kWords);
          moves ^= Words(Ints(keys * Word{factor}) > gate.bound) & (Word{1} << 8 * k);
        }
        Bytes places;
        load(places, small_places + row);
        store(small_places + row,
              places ^ (Bytes(moves) & Bytes(places == static_cast<std::uint8_t>(own))));
      }
    };
    // SSE2 is slow to multiply.
    if (gate.factor == 1) {
      ask_all(std::integral_constant<Word, 1>());
    } else if (gate.factor == ~Word{0}) {
      ask_all(std::integral_constant<Word, ~Word{0}>());
    } else {
      ask_all(gate.factor);
    }
  }
  Word* const nodes = places_.data();
  for (std::size_t row = 0; row < n_rows; row += sizeof(Bytes)) {
    Words places;
    load(places, small_places + row);
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) {
      store(nodes + row + k * kWords, (places >> 8 * k & 0xff) - 1);
    }
  }
}

// Takes each walker so many steps, keeps those that are not at a leaf, and returns their number.
std::size_t KeyRouter::walk(const PackedTree& tree, std::size_t n_walkers, int n_steps) {
  const Gate* const gates = gates_.data();
  const Word* const nodes = tree.nodes();
  const Word* const keys = keys_.data();
  Word* const places = places_.data();
  Word* const walkers = walkers_.data();
  // A row beyond the block makes up the last group.
  std::fill_n(walkers + n_walkers, kAbreast, static_cast<Word>(n_rows_));
  places[n_rows_] = 0;
  std::size_t n_kept = 0;
  for (std::size_t first = 0; first < n_walkers; first += kAbreast) {
    const Word* const rows = walkers + first;
    std::array<Word, kAbreast> at;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kAbreast; ++i) at[i] = places[rows[i]] + 1;
    for (int step = 0; step < n_steps; ++step) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kAbreast; ++i) {
        const Gate& gate = gates[at[i]];
        const auto product = static_cast<std::int32_t>(keys[gate.column + rows[i]] * gate.factor);
        at[i] = gate.next ^ static_cast<Word>(product > gate.bound);
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kAbreast; ++i) {
      const Word row = rows[i], node = at[i] - 1;
      places[row] = node;
      walkers[n_kept] = row;
      n_kept += nodes[2 * std::size_t{node}] & TreeFormat::kSplitBit;
    }
  }
  while (n_kept > 0 && walkers[n_kept - 1] == n_rows_) --n_kept;
  return n_kept;
}

const std::uint32_t* KeyRouter::route(const PackedTree& tree, Span<const std::uint32_t> rows) {
  const bool has_shut_splits = make_gates(tree);
  const bool is_swept = tree.n_nodes() <= kMostSweptNodes;
  if (is_swept) {
    sweep(tree.n_nodes());
    if (!has_shut_splits) return places_.data();
  } else {
    std::fill_n(places_.begin(), n_rows_, 0);
  }
  std::copy(rows.begin(), rows.end(), walkers_.begin());
  int n_steps = is_swept ? 0 : bit_width(tree.n_nodes());
  for (std::size_t n_walkers = rows.size(); n_walkers > 0; n_steps = kStepsPerStage) {
    n_walkers = walk(tree, n_walkers, n_steps);
    // The tree itself reads a record, or reports the damage.
    for (std::size_t i = 0; has_shut_splits && i < n_walkers; ++i) {
      Word& node = places_[walkers_[i]];
      while (!tree.is_leaf(node) && gates_[node + 1].next == node + 1) {
        node = tree.child(node, table_, begin_ + walkers_[i]);
      }
    }
  }
  return places_.data();
}

}  // namespace arboleda
