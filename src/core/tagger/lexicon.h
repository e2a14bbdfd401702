// What is known of English words: their kinds, and which spellings and forms are one word.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "core/io/text.h"
#include "core/tagger/folding.h"

namespace cuiselect::tagger {

// Bits. inst/tagger/words.csv describes those up to kPlaceholder, and R/tag-rules.R lists them in this order.
enum Kind : std::uint16_t {
  kSkipped = 1U << 0U,
  kConnective = 1U << 1U,
  kConjunction = 1U << 2U,
  kVague = 1U << 3U,
  kCommon = 1U << 4U,
  kUnit = 1U << 5U,
  kPrefix = 1U << 6U,
  kNumbered = 1U << 7U,
  kOrdering = 1U << 8U,
  kShortened = 1U << 9U,
  kPlaceholder = 1U << 10U,
  kNumber = 1U << 11U,
  kUnspeakable = 1U << 12U,  // No English word is spelt so.
  kYear = 1U << 13U,
};

constexpr std::uint8_t kStartsHeading = 1U << 7U;

// Words are known by 64-bit hashes, so that an index holds no text.
struct Word {
  std::uint64_t spelling = 0;  // Of its letters in lower case.
  std::uint64_t key = 0;       // Shared by its variants.
  std::uint16_t kinds = 0;
  std::uint16_t lengths = 0;  // Bit n - 1 is set if it is in some term of n words.
  std::uint8_t starts = 0;    // A bit for each flag whose cues it may start, and kStartsHeading.
};

// Letter case makes no difference.
std::uint64_t hash_spelling(Text word);

// What is left of a word in lower case without its British spelling, and its plural or adjective ending.
std::string stem(std::string word);

class Lexicon {
 public:
  void add_kinds(Text word, std::uint16_t kinds) { kinds_[hash_spelling(word)] |= kinds; }
  void add_equivalent(const std::string& word, const std::string& usual) { usual_[stem(word)] = stem(usual); }

  // All but its `lengths` and `starts`.
  Word describe(Text word) const;

  Folds folds;

 private:
  std::unordered_map<std::uint64_t, std::uint16_t> kinds_;
  std::unordered_map<std::string, std::string> usual_;
};

}  // namespace cuiselect::tagger
