// Mentions as numbers.
#pragma once

#include <type_traits>

#include "core/mentions/context.h"

namespace cuiselect::mentions {

// Laid out as a column of an R integer matrix. The first three fields are codes, from 0.
struct Row {
  int document;
  int entry;  // a CUI with its name and semantic types
  int trigger;
  Context context;
  int count;
};

constexpr int kRowFields = 5;

// Rows go to and from R's integers by memcpy().
static_assert(sizeof(Row) == kRowFields * sizeof(int) && alignof(Row) == alignof(int));
static_assert(std::is_standard_layout_v<Row> && std::is_trivially_copyable_v<Row>);

}  // namespace cuiselect::mentions
