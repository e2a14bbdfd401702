// What the drivers share: plain threads in place of RcppParallel's, and checks that end the run.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <thread>
#include <vector>

#include "core/tasks.h"

namespace cuiselect::driver {

// A Tasks::Launcher.
inline void launch_threads(std::size_t slots, const std::function<void()>& work) {
  std::vector<std::thread> threads;
  threads.reserve(slots);
  for (std::size_t slot = 0; slot < slots; ++slot) threads.emplace_back(work);
  for (std::thread& thread : threads) thread.join();
}

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "Failed: %s\n", what);
  std::abort();
}

template <typename Exception>
bool throws(const std::function<void()>& work) {
  try {
    work();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

}  // namespace cuiselect::driver
