#include "core/mentions/pool.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace cuiselect::mentions {
namespace {

constexpr std::size_t kRowsPerCheckpoint = std::size_t{1} << 20;

// While a document's rows are sorted, their `document` field holds the CUI's code, which saves a lookup a comparison.
std::pair<std::uint64_t, Context> sort_key(const Row& row) {
  return {static_cast<std::uint64_t>(row.document) << 32 | static_cast<std::uint64_t>(row.trigger), row.context};
}

// Returns the end of the pooled rows.
Row* pool_document(Row* begin, Row* end, int document, const Tasks& tasks) {
  if (begin == end) {
    *begin = {document, kNoEntry, 0, Context(), 0};
    return begin + 1;
  }
  std::sort(begin, end, [&](const Row& a, const Row& b) {
    tasks.checkpoint();  // one document may be the whole corpus
    return sort_key(a) < sort_key(b);
  });
  Row* out = begin;
  for (const Row* row = begin; row != end;) {
    Row pooled = *row;
    while (++row != end && sort_key(*row) == sort_key(pooled)) {
      pooled.count += row->count;
      pooled.entry = std::min(pooled.entry, row->entry);
    }
    pooled.document = document;
    *out++ = pooled;
  }
  return out;
}

}  // namespace

std::vector<Row> pool_rows(const std::vector<Batch>& batches, std::size_t documents, const std::vector<int>& cuis,
                           Tasks& tasks) {
  std::vector<std::size_t> starts(documents + 1, 0);
  for (const Batch& batch : batches) {
    for (std::size_t i = 0; i < batch.size; ++i) ++starts[batch.documents[batch[i].document] + 1];
  }
  std::replace(starts.begin() + 1, starts.end(), 0, 1);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<Row> rows(starts.back());
  std::vector<Row*> ends(documents);
  for (std::size_t document = 0; document < documents; ++document) ends[document] = &rows[starts[document]];
  for (const Batch& batch : batches) {
    for (std::size_t i = 0; i < batch.size; ++i) {
      if (i % kRowsPerCheckpoint == 0) tasks.checkpoint();
      const Row row = batch[i];
      const int entry = batch.entries[row.entry];
      *ends[batch.documents[row.document]]++ = {cuis[entry], entry, batch.triggers[row.trigger], row.context,
                                                row.count};
    }
  }

  tasks.run(documents, [&](std::size_t document) {
    ends[document] = pool_document(&rows[starts[document]], ends[document], static_cast<int>(document), tasks);
  });

  std::size_t size = 0;
  for (std::size_t document = 0; document < documents; ++document) {
    for (const Row* row = &rows[starts[document]]; row != ends[document]; ++row) rows[size++] = *row;
  }
  rows.resize(size);
  return rows;
}

}  // namespace cuiselect::mentions
