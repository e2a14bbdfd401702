// Lets workers have things done by one thread, the server, that they may not do themselves.
#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

namespace cuiselect {

class Errands {
 public:
  // Waits until the server has run `errand`, and throws what that threw. The server itself must not call this.
  void request(const std::function<void()>& errand) {
    Request own{errand, nullptr};
    std::unique_lock<std::mutex> guard(lock_);
    served_.wait(guard, [&] { return waiting_ == nullptr; });
    waiting_ = &own;
    called_.notify_one();
    served_.wait(guard, [&] { return waiting_ != &own; });
    if (own.failure) std::rethrow_exception(own.failure);
  }

  // Says that there will be no more requests.
  void close() {
    const std::lock_guard<std::mutex> guard(lock_);
    closed_ = true;
    called_.notify_one();
  }

  // Runs errands for about `time`. False, at once, when they are closed.
  bool serve_for(std::chrono::milliseconds time) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + time;
    std::unique_lock<std::mutex> guard(lock_);
    while (Clock::now() < end && called_.wait_until(guard, end, [&] { return closed_ || waiting_ != nullptr; })) {
      if (closed_) return false;
      try {
        waiting_->errand();
      } catch (...) {
        waiting_->failure = std::current_exception();
      }
      waiting_ = nullptr;
      served_.notify_all();
    }
    return true;
  }

 private:
  struct Request {
    const std::function<void()>& errand;
    std::exception_ptr failure;
  };

  std::mutex lock_;
  std::condition_variable called_;
  std::condition_variable served_;
  Request* waiting_ = nullptr;
  bool closed_ = false;
};

}  // namespace cuiselect
