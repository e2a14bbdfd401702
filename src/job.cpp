#include "job.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <new>
#include <thread>

#include "rcpp_parallel.h"

namespace cuiselect {
namespace {

constexpr std::chrono::milliseconds kPollInterval{100};

struct SlotWorker : RcppParallel::Worker {
  explicit SlotWorker(const std::function<void()>& slot_work) : work(slot_work) {}
  void operator()(std::size_t begin, std::size_t end) override {
    for (std::size_t slot = begin; slot < end; ++slot) work();
  }
  const std::function<void()>& work;
};

struct CloseOnExit {
  ~CloseOnExit() { errands.close(); }
  Errands& errands;
};

void launch(std::size_t slots, const std::function<void()>& work) {
  SlotWorker worker(work);
  // RcppParallel shares more slots than cores unevenly.
  const std::size_t cores = std::thread::hardware_concurrency();
  RcppParallel::parallelFor(0, cores == 0 ? slots : std::min(slots, cores), worker);
  // It does not report a thread that failed to start. If none started, all the tasks are still to do.
  work();
}

}  // namespace

void run_job(const Rcpp::List& job, const std::function<void(Tasks&)>& work) {
  Errands none;
  run_job(job, none, work);
}

void run_job(const Rcpp::List& job, Errands& errands, const std::function<void(Tasks&)>& work) {
  const Rcpp::Function progress = job["progress"];
  Tasks tasks(Rcpp::as<std::size_t>(job["threads"]), launch);
  std::future<void> running = std::async(std::launch::async, [&] {
    const CloseOnExit closer{errands};
    work(tasks);
  });
  try {
    while (errands.serve_for(kPollInterval)) {
      Rcpp::checkUserInterrupt();
      progress(tasks.fraction_done());
    }
  } catch (...) {
    tasks.cancel();
    while (errands.serve_for(kPollInterval)) {
    }
    running.wait();
    throw;
  }
  try {
    running.get();
  } catch (const std::bad_alloc&) {
    Rcpp::stop("Not enough memory. Use fewer threads or a smaller input.");
  }
}

}  // namespace cuiselect
