#include "core/base/team.h"

namespace arboleda {
namespace {

// After some microseconds it gives way, in case the thread that it waits for needs the processor.
template <class Condition>
void spin_until(const Condition& holds) {
  constexpr std::size_t kEagerSpins = 4096;
  for (std::size_t spins = 0; !holds(); ++spins) {
    if (spins >= kEagerSpins) std::this_thread::yield();
  }
}

}  // namespace

Team::Team(std::size_t size) : claims_(size) {
  try {
    for (std::size_t part = 1; part < size; ++part) {
      helpers_.emplace_back([this, part] {
        for (std::uint64_t seen = 0; !is_over_; take(part, seen)) {
          spin_until([&] { return turn_ != seen || is_over_; });
          seen = turn_;
        }
      });
    }
  } catch (...) {
    disband();
    throw;
  }
}

void Team::run(const std::function<void(std::size_t)>& step, bool is_short) {
  if (is_short || helpers_.empty()) {
    for (std::size_t part = 0; part < size(); ++part) step(part);
    return;
  }
  step_ = &step;
  n_done_ = 0;
  const std::uint64_t turn = ++turn_;
  for (std::size_t part = 0; part < size(); ++part) take(part, turn);
  spin_until([&] { return n_done_ == size(); });
}

void Team::take(std::size_t part, std::uint64_t turn) {
  std::uint64_t before = turn - 1;
  if (!claims_[part].turn.compare_exchange_strong(before, turn)) return;
  (*step_)(part);
  ++n_done_;
}

void Team::disband() {
  is_over_ = true;
  for (std::thread& helper : helpers_) helper.join();
}

}  // namespace arboleda
