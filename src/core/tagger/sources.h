// Reading vocabularies: UMLS's and MedGen's RRF files, and OBO.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/io/problem.h"
#include "core/tagger/terms.h"
#include "core/tasks.h"

namespace cuiselect::tagger {

// Thrown for a line that is wrong, or, with a `problem`, for a file that cannot be read.
struct BadSource {
  std::string cause;
  io::Problem problem = io::Problem::kNone;
  std::size_t file = 0;
  std::uint64_t line = 0;
};

using Names = std::set<std::string, std::less<>>;

// Calls `take` on each line of the parts of one file, joined, that is not blank. Lines are valid UTF-8.
void for_each_line(const std::vector<std::string>& parts, Tasks& tasks, const std::function<void(Text)>& take);

// An empty set of `languages` or `sources` keeps all.
struct RrfFilter {
  Names languages;
  Names sources;
  Names suppressions;
};

// The values that the file has, so that a mistyped filter can be told.
struct RrfValues {
  Names languages;
  Names sources;
};

RrfValues read_rrf_names(const std::vector<std::string>& parts, const RrfFilter& filter, TermCollector& terms,
                         Tasks& tasks);
void read_rrf_types(const std::vector<std::string>& parts, TermCollector& terms, Tasks& tasks);

// Takes the synonyms with one of `scopes`. Gives the file's data-version, if it has one.
std::string read_obo(const std::string& path, const Names& scopes, TermCollector& terms, Tasks& tasks);

}  // namespace cuiselect::tagger
