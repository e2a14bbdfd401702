// A dictionary's concepts and their terms: gathered from its sources, then packed into a few flat arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/mentions/dictionary.h"

namespace cuiselect::tagger {

// What a saved dictionary holds. Concepts are in order of id.
struct PackedTerms {
  std::string concepts;                // A line for each: its id, a tab, and its name.
  std::vector<double> concept_starts;  // Where each line starts, and then the end.
  std::vector<int> concept_types;      // Codes of TermCollector::types().
  std::string terms;                   // A line for each.
  std::vector<int> term_concepts;
  // Bit 0 says that a term is not its concept's preferred one. The rest number its source. Lower is better.
  std::vector<std::uint8_t> term_ranks;
};

class TermCollector {
 public:
  TermCollector() { types_.intern(""); }

  // Later terms are from a new source.
  void next_source() { ++source_; }

  int concept_of(Text id);
  void add_term(int concept_code, Text term, bool preferred);

  // A concept's name is the first with the highest `merit`, from the first source to name it.
  void offer_name(int concept_code, Text name, int merit);
  void add_type(int concept_code, Text type);

  // The distinct lists of semantic types, each joined by semicolons.
  const mentions::Dictionary& types() const { return types_; }

  // Keeps the concepts that have a term and one of the wanted lists of types. It leaves this empty.
  PackedTerms pack(const std::vector<bool>& wanted_types);

 private:
  struct Concept {
    std::size_t name_start = 0;
    std::uint32_t name_size = 0;
    int merit = INT32_MIN;
    int types = 0;
    bool has_term = false;
  };

  int source_ = 0;
  mentions::Dictionary ids_;
  mentions::Dictionary types_;
  std::vector<Concept> concepts_;
  std::string names_;
  PackedTerms packed_;
  std::vector<std::size_t> run_starts_;  // Of the latest terms, which are all of one concept.
};

}  // namespace cuiselect::tagger
