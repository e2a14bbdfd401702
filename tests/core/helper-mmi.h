// What reading gave, in a form that does not depend on how the work was shared.
#pragma once

#include <map>
#include <numeric>
#include <string>

#include "core/mentions/pool.h"
#include "core/mmi/corpus.h"
#include "helper.h"

namespace cuiselect::testing {

using Outcome = std::map<std::string, std::uint64_t>;

inline std::vector<int> same_codes(int size) {
  std::vector<int> codes(size);
  std::iota(codes.begin(), codes.end(), 0);
  return codes;
}

inline Outcome read_outcome(const std::vector<mmi::File>& files, const mmi::ReadOptions& options, Tasks& tasks) {
  const mmi::Corpus corpus = mmi::read_corpus(files, options, tasks);
  Outcome outcome;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const mmi::Summary& summary = corpus.summaries[file];
    if (summary.failed()) {
      return {{"file", file}, {"line", summary.problem_line}, {"problem", static_cast<int>(summary.problem)}};
    }
    outcome["lines"] += summary.lines;
    outcome["records"] += summary.records;
    outcome["skipped"] += summary.acronyms + summary.banners + summary.errors.count + summary.unknown.count;
  }

  std::vector<mentions::Row> rows;
  for (const auto& part : corpus.rows) rows.insert(rows.end(), part.begin(), part.end());
  const mentions::Batch batch{rows.data(), rows.size(), same_codes(corpus.documents.size()),
                              same_codes(corpus.entries.size()), same_codes(corpus.triggers.size() + 1)};
  for (const mentions::Row& row : mentions::pool_rows({batch}, corpus.documents.size(), batch.entries, tasks)) {
    std::string key(corpus.documents[row.document]);
    if (row.entry != mentions::kNoEntry) {
      const mmi::Entry entry = mmi::split_entry(corpus.entries[row.entry]);
      key.append("|").append(entry.cui).append(entry.name).append(entry.semtypes);
      key.append(std::to_string(row.context[mentions::Flag::kNegated]));
      if (options.filter.triggers) key.append(corpus.triggers[row.trigger]);
      require(row.count > 0, "a row has a mention");
    }
    outcome[key] += row.count;
    outcome["mentions"] += row.count;
  }
  return outcome;
}

}  // namespace cuiselect::testing
