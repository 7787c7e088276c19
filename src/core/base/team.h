#ifndef ARBOLEDA_CORE_BASE_TEAM_H
#define ARBOLEDA_CORE_BASE_TEAM_H

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "core/base/buffer.h"

namespace arboleda {

// Threads that last for a job and share steps of a few microseconds, for which parallel_for()
// would take longer to start them. Between steps they spin.
class Team {
 public:
  explicit Team(std::size_t size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { disband(); }

  std::size_t size() const { return claims_.size(); }

  // Runs step(part) for each part below size(), and it must not throw. A part goes to its own
  // thread, which has its data in cache, unless that is late or `is_short`.
  void run(const std::function<void(std::size_t)>& step, bool is_short = false);

 private:
  struct alignas(kCacheLine) Claim {
    std::atomic<std::uint64_t> turn{0};  // the last in which someone took the part
  };

  void take(std::size_t part, std::uint64_t turn);
  void disband();

  std::vector<Claim> claims_;
  std::vector<std::thread> helpers_;
  const std::function<void(std::size_t)>* step_ = nullptr;
  std::atomic<std::uint64_t> turn_{0};
  std::atomic<std::size_t> n_done_{0};
  std::atomic<bool> is_over_{false};
};

}  // namespace arboleda

#endif
