// What the tests and the fuzzers share.
#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "core/crew.h"
#include "core/tasks.h"

namespace cuiselect::testing {

// Runs `job` with a crew of standard threads, in place of RcppParallel's.
inline void run_with_crew(Crew& crew, std::size_t size, const std::function<void()>& job) {
  std::vector<std::thread> threads;
  threads.reserve(size);
  for (std::size_t slot = 0; slot < size; ++slot) threads.emplace_back([&] { crew.join(job); });
  for (std::thread& thread : threads) thread.join();
  crew.rethrow_failure();
}

// A Tasks::Launcher. It waits for the helpers, or a small test could end on one thread and show no race.
inline void launch_threads(std::size_t slots, const std::function<void()>& work) {
  Crew crew;
  std::atomic<std::size_t> arrived{0};
  const auto work_together = [&] {
    ++arrived;
    while (arrived < slots) std::this_thread::yield();
    work();
  };
  run_with_crew(crew, slots, [&] { crew.launch(slots, work_together); });
}

// Fails a test and a fuzzer alike.
inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace cuiselect::testing
