// What the tests and the fuzzers share.
#pragma once

#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "core/tasks.h"

namespace cuiselect::testing {

// A Tasks::Launcher, with plain threads in place of RcppParallel's.
inline void launch_threads(std::size_t slots, const std::function<void()>& work) {
  std::vector<std::thread> threads;
  threads.reserve(slots);
  for (std::size_t slot = 0; slot < slots; ++slot) threads.emplace_back(work);
  for (std::thread& thread : threads) thread.join();
}

// Fails a test and a fuzzer alike.
inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace cuiselect::testing
