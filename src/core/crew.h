// Threads that last as long as a job. A large refit shares out thousands of short steps, too short to start threads
// for.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>

namespace cuiselect {

class Crew {
 public:
  // The first thread to call this runs `job`. The others help it, until it ends.
  void join(const std::function<void()>& job) {
    std::unique_lock<std::mutex> guard(lock_);
    if (has_leader_) return help(guard);
    has_leader_ = true;
    guard.unlock();
    try {
      job();
    } catch (...) {
      failure_ = std::current_exception();
    }
    guard.lock();
    ended_ = true;
    called_.notify_all();
  }

  // Throws what the job threw, if anything. Call it once every join() has returned.
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  // A Tasks::Launcher, for the job. Its caller works too, so it needs no helper to have joined.
  void launch(std::size_t slots, const std::function<void()>& work) {
    std::unique_lock<std::mutex> guard(lock_);
    work_ = &work;
    places_ = slots - 1;
    guard.unlock();
    called_.notify_all();
    work();
    guard.lock();
    places_ = 0;
    rested_.wait(guard, [&] { return busy_ == 0; });
  }

 private:
  void help(std::unique_lock<std::mutex>& guard) {
    for (;;) {
      called_.wait(guard, [&] { return ended_ || places_ > 0; });
      if (ended_) return;
      --places_;
      ++busy_;
      guard.unlock();
      (*work_)();
      guard.lock();
      if (--busy_ == 0) rested_.notify_one();
    }
  }

  std::mutex lock_;
  std::condition_variable called_;
  std::condition_variable rested_;
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
  std::size_t places_ = 0;
  std::size_t busy_ = 0;
  bool has_leader_ = false;
  bool ended_ = false;
};

}  // namespace cuiselect
