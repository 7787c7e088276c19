#include "core/base/parallel.h"

#include <algorithm>
#include <exception>
#include <future>
#include <vector>

namespace arboleda {
namespace {

constexpr std::chrono::milliseconds kPollPeriod{100};
constexpr std::size_t kValuesPerThread = 16384;

// Unwinds a task once another has failed. It never leaves the loop that set the flag.
struct Stopped : std::exception {};

}  // namespace

void Monitor::poll() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_report_ < kPollPeriod) return;
  last_report_ = now;
  report(done_);
}

Execution Execution::for_values(std::size_t n_values) const {
  Execution sized = *this;
  sized.threads_ = std::clamp<std::size_t>(n_values / kValuesPerThread, 1, threads_);
  return sized;
}

void Execution::checkpoint() const {
  if (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) throw Stopped();
  if (monitor_ != nullptr && on_calling_thread_) monitor_->poll();
}

void Execution::advance() const {
  if (monitor_ != nullptr) monitor_->advance();
}

void Execution::parallel_for(std::size_t count,
                             const std::function<void(std::size_t, const Execution&)>& task) const {
  const std::size_t n_workers = std::min(threads_, count);
  std::atomic<std::size_t> next{0};
  std::atomic<bool> stop{false};
  std::exception_ptr failure;

  const auto recording_failure = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      if (!stop.exchange(true)) failure = std::current_exception();
    }
  };
  const auto work = [&](std::size_t worker) {
    Execution own = *this;
    own.threads_ = 1;
    own.worker_ = worker;
    own.on_calling_thread_ = on_calling_thread_ && worker == 0;
    if (n_workers > 1) own.stop_ = &stop;
    recording_failure([&] {
      for (std::size_t index = next++; index < count; index = next++) {
        own.checkpoint();
        task(index, own);
      }
    });
  };

  // A future from std::async joins its thread, and can be waited for with a time limit.
  std::vector<std::future<void>> helpers;
  recording_failure([&] {
    for (std::size_t worker = 1; worker < n_workers; ++worker) {
      helpers.push_back(std::async(std::launch::async, work, worker));
    }
  });
  work(0);
  for (std::future<void>& helper : helpers) {
    while (helper.wait_for(kPollPeriod) != std::future_status::ready) {
      if (!stop) recording_failure([&] { checkpoint(); });
    }
    helper.get();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace arboleda
