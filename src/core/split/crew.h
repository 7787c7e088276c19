#ifndef ARBOLEDA_CORE_SPLIT_CREW_H
#define ARBOLEDA_CORE_SPLIT_CREW_H

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>

#include "core/base/parallel.h"
#include "core/base/team.h"

namespace arboleda {

// The threads that share the large nodes of one tree. They divide the variables, or work that adds
// nothing up, and never the terms of a sum: so the tree is the same for any number of them.
class Crew {
 public:
  static constexpr std::size_t kMostHands = 8;

  // For a tree of so many cases.
  void muster(const Execution& execution, std::size_t n_cases) {
    const std::size_t size = std::min(execution.for_values(2 * n_cases).threads(), kMostHands);
    if (size > 1) team_.emplace(size);
  }
  void dismiss() { team_.reset(); }

  // The number of hands that work on a node of so many cases.
  std::size_t hands_for(std::size_t n_cases) const {
    return team_ && n_cases >= kLeastCases ? team_->size() : 1;
  }

  // Calls step(begin, end) for each hand's even share of the items, unless it is empty.
  template <class Step>
  ARBOLEDA_INLINE void divide(std::size_t n_cases, std::size_t n_items, const Step& step) {
    const std::size_t n_hands = hands_for(n_cases);
    if (n_hands == 1) return step(0, n_items);
    run([&](std::size_t hand) {
      const std::size_t begin = hand * n_items / n_hands, end = (hand + 1) * n_items / n_hands;
      if (begin < end) step(begin, end);
    });
  }

  // Calls step(item, hand) for each item. A hand takes the next item when it is free.
  template <class Step>
  void deal(std::size_t n_cases, std::size_t n_items, const Step& step) {
    std::atomic<std::size_t> next{0};
    const auto work = [&](std::size_t hand) {
      for (std::size_t item = next++; item < n_items; item = next++) step(item, hand);
    };
    hands_for(n_cases) == 1 ? work(0) : run(work);
  }

 private:
  static constexpr std::size_t kLeastCases = 1024;

  // A step may run out of memory, which a team must not see.
  template <class Step>
  void run(const Step& step) {
    std::array<std::exception_ptr, kMostHands> failures;
    const auto guarded = [&](std::size_t hand) {
      try {
        step(hand);
      } catch (...) {
        failures[hand] = std::current_exception();
      }
    };
    if (team_) team_->run(std::ref(guarded));
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  std::optional<Team> team_;
};

// Working memory for each hand.
template <class Workspace>
using PerHand = std::array<Workspace, Crew::kMostHands>;

}  // namespace arboleda

#endif
