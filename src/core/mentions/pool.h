// Puts rows in one order and adds up those that repeat, so that the result does not show how the work was shared.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "core/mentions/row.h"
#include "core/tasks.h"

namespace cuiselect::mentions {

constexpr int kNoEntry = -1;

// Rows with codes of their own, and what each code becomes in the pool.
struct Batch {
  Row operator[](std::size_t i) const {
    Row row;
    std::memcpy(&row, static_cast<const char*>(rows) + i * sizeof row, sizeof row);
    return row;
  }

  const void* rows;  // Rows, or integers laid out as they are
  std::size_t size;
  std::vector<int> documents;
  std::vector<int> entries;
  std::vector<int> triggers;
};

// One row for each document, CUI, trigger and context, sorted by those. A document with no rows gets one with
// kNoEntry. `cuis` gives the code of each entry's CUI; of entries that share one, a pooled row keeps the lowest.
std::vector<Row> pool_rows(const std::vector<Batch>& batches, std::size_t documents, const std::vector<int>& cuis,
                           Tasks& tasks);

}  // namespace cuiselect::mentions
