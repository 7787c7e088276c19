#ifndef ARBOLEDA_BRIDGE_NAMES_H
#define ARBOLEDA_BRIDGE_NAMES_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bridge/list.h"
#include "core/base/bits.h"

namespace arboleda {

// Finds copies of some of R's strings by their addresses, in a table with open addressing.
class NameIndex {
 public:
  explicit NameIndex(Span<const SEXP> names)
      : names_(names),
        n_bits_(bit_width(names.size()) + 2),
        slots_(std::size_t{1} << n_bits_, static_cast<std::uint32_t>(names.size())) {
    for (std::uint32_t place = 0; place < names.size(); ++place) {
      slots_[slot_of(names[place])] = place;
    }
  }

  // The place of a name among them; their number if it is not there.
  std::uint32_t find(SEXP name) const { return slots_[slot_of(name)]; }

 private:
  std::size_t slot_of(SEXP name) const {
    std::size_t slot = hash_word(0, reinterpret_cast<std::uintptr_t>(name)) >> (64 - n_bits_);
    while (slots_[slot] < names_.size() && names_[slots_[slot]] != name) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  Span<const SEXP> names_;
  int n_bits_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace arboleda

#endif
