// Sharing work among threads.
#include <doctest/doctest.h>

#include <chrono>
#include <new>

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
