#include "job.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <new>
#include <thread>

#include "core/crew.h"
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

// Runs `job` once, on one of the crew's threads, and throws what it threw.
void run_with_crew(Crew& crew, std::size_t threads, const std::function<void()>& job) {
  const std::function<void()> join = [&] { crew.join(job); };
  SlotWorker worker(join);
  // RcppParallel shares more slots than cores unevenly.
  const std::size_t cores = std::thread::hardware_concurrency();
  if (threads > 1) RcppParallel::parallelFor(0, cores == 0 ? threads : std::min(threads, cores), worker);
  // It does not report a thread that failed to start. If none started, the job is still to do.
  join();
  crew.rethrow_failure();
}

}  // namespace

void run_job(const Rcpp::List& job, const std::function<void(Tasks&)>& work) {
  Errands none;
  run_job(job, none, work);
}

void run_job(const Rcpp::List& job, Errands& errands, const std::function<void(Tasks&)>& work) {
  const Rcpp::Function progress = job["progress"];
  Crew crew;
  Tasks tasks(Rcpp::as<std::size_t>(job["threads"]),
              [&](std::size_t slots, const auto& each) { crew.launch(slots, each); });
  // Its destructor waits for the work.
  std::future<void> running = std::async(std::launch::async, [&] {
    const CloseOnExit closer{errands};
    run_with_crew(crew, tasks.threads(), [&] { work(tasks); });
  });
  try {
    while (errands.serve_for(kPollInterval)) {
      Rcpp::checkUserInterrupt();
      progress(tasks.fraction_done());
    }
  } catch (...) {
    tasks.cancel();
    // Workers need errands run even to stop.
    while (errands.serve_for(kPollInterval)) {
    }
    throw;
  }
  try {
    running.get();
  } catch (const std::bad_alloc&) {
    Rcpp::stop("Not enough memory. Use fewer threads or a smaller input.");
  }
}

}  // namespace cuiselect
