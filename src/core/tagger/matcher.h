// Finds a dictionary's terms in a note: from left to right, the longest at each place.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/tagger/index.h"

namespace cuiselect::tagger {

// What to give for words that fit several concepts equally well. R/tag-find.R lists these in this order.
enum class Ambiguous : std::uint8_t { kBest, kAll, kNone };

// A run of tokens. Several concepts of one run are several matches.
struct Match {
  std::size_t first;
  std::size_t end;
  int concept_code;
  std::uint8_t flags = 0;  // A bit for each mentions::Flag.
  int section = -1;
};

class Matcher {
 public:
  Matcher(const Index& index, const Lexicon& lexicon, Ambiguous ambiguous)
      : index_(index), ambiguous_(ambiguous), heads_{lexicon.describe("disease"), lexicon.describe("syndrome")} {}

  // The result lasts until the next call.
  std::vector<Match>& find(Text text, Tokens& tokens, Letters letters, const Tasks& tasks);

 private:
  struct Abbreviation {
    std::size_t size;  // In tokens.
    std::uint32_t spelling;
    std::uint8_t capitals;
    std::vector<int> concepts;
  };

  void learn_abbreviations(Text text, const Tokens& tokens);
  const Abbreviation* abbreviation_at(std::size_t first) const;
  std::size_t longest_at(std::size_t first);
  bool look_up(const Phrase& phrase, std::size_t first, std::size_t end);
  void add_conjuncts(std::size_t first, std::size_t end);
  bool look_up_as_disease(std::size_t at);
  bool is_bare_eponym(std::size_t at) const;
  bool is_quantity(std::size_t at) const;
  bool fits_acronym(const Entry& entry, const Phrase& phrase, std::size_t first, std::size_t end) const;

  const Index& index_;
  Ambiguous ambiguous_;
  std::array<Word, 2> heads_;
  Token* tokens_ = nullptr;
  Letters letters_ = Letters::kMixed;
  std::unordered_map<std::uint64_t, Abbreviation> abbreviations_;  // By the spelling of the first token.
  std::vector<int> concepts_;                                      // Of the last successful look_up().
  std::vector<Match> matches_;
};

}  // namespace cuiselect::tagger
