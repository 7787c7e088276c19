#ifndef ARBOLEDA_CORE_BASE_PARALLEL_H
#define ARBOLEDA_CORE_BASE_PARALLEL_H

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/simd.h"

namespace arboleda {

// The caller's window on a long job. Only the thread that started the job uses it.
class Monitor {
 public:
  virtual ~Monitor() = default;

  // Counts finished units of the job (trees, rounds). Any thread may call it.
  void advance() { ++done_; }

  // Calls report(), at most a few times a second.
  void poll();

 protected:
  // Shows progress, and throws to cancel the job.
  virtual void report(std::size_t done) = 0;

 private:
  std::atomic<std::size_t> done_{0};
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

// What a piece of work may use, and how it learns that it should stop. The default is one thread
// that nobody watches.
class Execution {
 public:
  Execution() = default;
  Execution(std::size_t threads, Monitor* monitor, VectorPath vector_path = VectorPath::kBaseline)
      : threads_(threads), monitor_(monitor), vector_path_(vector_path) {}

  std::size_t threads() const { return threads_; }
  VectorPath vector_path() const { return vector_path_; }

  // The same, with only as many threads as a pass over so many values repays starting.
  Execution for_values(std::size_t n_values) const;

  // Inside a task, the number of its thread, below the caller's threads(): an index to workspaces.
  std::size_t worker() const { return worker_; }

  // Throws if the job was cancelled or another task failed. It may read the clock, so call it
  // between pieces of work that take from some microseconds to some tenths of a second.
  void checkpoint() const;

  // Counts one finished unit of the job.
  void advance() const;

  // Runs task(index, execution) for each index below `count`, started in order, and returns once
  // every thread is joined. The calling thread takes part. A task's execution has one thread, so
  // a nested loop runs in place. The first exception stops the other tasks and is rethrown.
  void parallel_for(std::size_t count,
                    const std::function<void(std::size_t, const Execution&)>& task) const;

 private:
  std::size_t threads_ = 1;
  std::size_t worker_ = 0;
  Monitor* monitor_ = nullptr;
  VectorPath vector_path_ = VectorPath::kBaseline;
  bool on_calling_thread_ = true;
  const std::atomic<bool>* stop_ = nullptr;
};

// A workspace for each thread of a loop, made when that thread first asks for it.
template <class Workspace>
class PerWorker {
 public:
  explicit PerWorker(const Execution& execution) : workspaces_(execution.threads()) {}

  // The arguments are those of the workspace's constructor.
  template <class... Arguments>
  Workspace& of(const Execution& task, Arguments&&... arguments) {
    std::unique_ptr<Workspace>& own = workspaces_[task.worker()];
    if (!own) own = std::make_unique<Workspace>(std::forward<Arguments>(arguments)...);
    return *own;
  }

 private:
  std::vector<std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace arboleda

#endif
