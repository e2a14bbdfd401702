// Runs core work off R's thread, so that R's thread is free to show progress and notice Ctrl-C.
#pragma once

#include <Rcpp.h>

#include <functional>

#include "core/errands.h"
#include "core/tasks.h"

namespace cuiselect {

// `job` comes from new_job() in R. `work` must not call R. However this returns or throws, the work has ended.
void run_job(const Rcpp::List& job, const std::function<void(Tasks&)>& work);

// R's thread also serves `errands`. They may call those of R's functions that cannot raise an R error.
void run_job(const Rcpp::List& job, Errands& errands, const std::function<void(Tasks&)>& work);

}  // namespace cuiselect
