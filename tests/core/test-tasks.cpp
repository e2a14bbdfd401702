// Sharing work among threads.
#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <new>

#include "core/crew.h"
#include "core/errands.h"
#include "helper.h"

using namespace cuiselect;
using namespace cuiselect::testing;

TEST_CASE("the first task's failure reaches the caller") {
  Tasks tasks(3, launch_threads);
  const auto fail = [](std::size_t index) {
    if (index == 5) throw std::bad_alloc();
    if (index > 5) throw std::exception();
  };
  CHECK_THROWS_AS(tasks.run(100, fail), std::bad_alloc);
}

TEST_CASE("a crew of any size runs its job once, and every task of each launch") {
  for (const std::size_t threads : {1, 2, 5}) {
    Crew crew;
    const Tasks tasks(3, [&](std::size_t slots, const auto& work) { crew.launch(slots, work); });
    std::vector<int> counts(7);
    const std::function<void()> job = [&] {
      for (int step = 0; step < 2000; ++step) tasks.run(counts.size(), [&](std::size_t k) { ++counts[k]; });
    };
    run_with_crew(crew, threads, job);
    crew.join(job);
    CHECK(counts == std::vector<int>(7, 2000));
  }
}

TEST_CASE("a job's failure ends its crew, and reaches the caller") {
  Crew crew;
  CHECK_THROWS_AS(run_with_crew(crew, 3, [] { throw std::bad_alloc(); }), std::bad_alloc);
}

TEST_CASE("a crew's helpers work beside its leader") {
  Crew crew;
  std::atomic<int> arrived{0};
  std::atomic<int> met{0};
  const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(1);  // only ends a hang
  const auto meet = [&] {
    ++arrived;
    while (arrived < 3 && std::chrono::steady_clock::now() < limit) std::this_thread::yield();
    met += arrived == 3;
  };
  run_with_crew(crew, 3, [&] { crew.launch(3, meet); });
  CHECK(met == 3);
}

TEST_CASE("every errand is run by the server, and its failure goes to the worker that asked") {
  Errands errands;
  std::vector<std::thread::id> runners;
  std::thread job([&] {
    Tasks(3, launch_threads).run(300, [&](std::size_t) {
      errands.request([&] { runners.push_back(std::this_thread::get_id()); });
      CHECK_THROWS_AS(errands.request([] { throw std::bad_alloc(); }), std::bad_alloc);
    });
    errands.close();
  });
  while (errands.serve_for(std::chrono::milliseconds(1))) {
  }
  job.join();
  CHECK((runners == std::vector<std::thread::id>(300, std::this_thread::get_id())));
}
