// How the core runs work in parallel, stops early and reports progress, without knowing about R.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

namespace cuiselect {

// Unwinds a job that was asked to stop.
struct Cancelled : std::exception {};

class Tasks {
 public:
  // Calls `work` on up to `slots` threads at once and waits for them. `work` takes tasks until none is left, and never
  // throws.
  using Launcher = std::function<void(std::size_t slots, const std::function<void()>& work)>;

  Tasks() = default;
  Tasks(std::size_t threads, Launcher launcher) : threads_(threads), launcher_(std::move(launcher)) {}

  std::size_t threads() const { return threads_; }

  // Runs task(0), ..., task(count - 1), started in that order. After a failure no further task starts, and the
  // exception of the lowest failing index is rethrown, so that errors do not depend on the thread count.
  void run(std::size_t count, const std::function<void(std::size_t)>& task) const {
    std::atomic<std::size_t> next{0};
    std::mutex failure_lock;
    std::exception_ptr failure;
    std::size_t failed_index = count;
    const auto work = [&] {
      for (std::size_t index = next++; index < count; index = next++) {
        try {
          checkpoint();
          task(index);
        } catch (...) {
          next = count;
          const std::lock_guard<std::mutex> guard(failure_lock);
          if (index < failed_index) {
            failed_index = index;
            failure = std::current_exception();
          }
        }
      }
    };
    const std::size_t slots = std::min(threads_, count);
    // A task that calls run() itself keeps to its own thread.
    if (slots > 1 && !launched_.exchange(true)) {
      launcher_(slots, work);
      launched_ = false;
    } else {
      work();
    }
    if (failure) std::rethrow_exception(failure);
  }

  // Long tasks call this several times a second.
  void checkpoint() const {
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  }
  void cancel() { cancelled_ = true; }

  // Progress, in any unit that the job likes.
  void expect(std::size_t units) { expected_ += units; }
  void advance(std::size_t units = 1) { done_ += units; }
  double fraction_done() const {
    const std::size_t expected = expected_;
    return expected == 0 ? 0.0 : std::min(1.0, static_cast<double>(done_) / static_cast<double>(expected));
  }

 private:
  std::size_t threads_ = 1;
  Launcher launcher_;
  mutable std::atomic<bool> launched_{false};
  std::atomic<bool> cancelled_{false};
  std::atomic<std::size_t> expected_{0};
  std::atomic<std::size_t> done_{0};
};

}  // namespace cuiselect
