// The names by which R/read-files.R words a file's problems.
#pragma once

#include "core/io/problem.h"

namespace cuiselect {

inline const char* problem_name(io::Problem problem) {
  switch (problem) {
    case io::Problem::kNone:
      break;
    case io::Problem::kUnreadable:
      return "unreadable";
    case io::Problem::kBadGzip:
      return "bad_gzip";
    case io::Problem::kExpandsTooFar:
      return "expands_too_far";
  }
  return "";
}

}  // namespace cuiselect
