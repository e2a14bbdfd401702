// Mentions as numbers.
#pragma once

namespace cuiselect::mmi {

enum Negation : int { kAffirmed = 0, kNegated = 1, kUnknown = 2 };  // NOLINT(performance-enum-size): a column of Row

// Laid out as a column of an R integer matrix. The first three fields are codes, from 0.
struct Row {
  int document;
  int entry;  // a CUI with its name and semantic types
  int trigger;
  int negation;
  int count;
};

constexpr int kRowFields = sizeof(Row) / sizeof(int);

}  // namespace cuiselect::mmi
