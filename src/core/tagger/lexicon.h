// What is known of English words: their kinds, and which spellings and forms are one word.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "core/io/text.h"
#include "core/tagger/folding.h"

namespace cuiselect::tagger {

// Bits. inst/tagger/words.csv describes those up to kDeterminer, and R/tag-rules.R lists them in this order.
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
  kDeterminer = 1U << 11U,
  kNumber = 1U << 12U,
  kUnspeakable = 1U << 13U,  // No English word is spelt so.
  kYear = 1U << 14U,
  kAilment = 1U << 15U,  // By its ending.
};

constexpr std::uint8_t kStartsHeading = 1U << 7U;

// Words are known by 64-bit hashes, so that an index holds no text.
struct Word {
  std::uint64_t spelling = 0;  // Of its letters in lower case.
  std::uint64_t key = 0;       // Shared by all that can stand for it within a longer term.
  std::uint32_t form = 0;      // Shared by those that can even by themselves.
  std::uint16_t kinds = 0;
  std::uint16_t lengths = 0;  // Bit n - 1 is set if it is in some term of n words.
  std::uint8_t starts = 0;    // A bit for each flag whose cues it may start, and kStartsHeading.
  bool is_adjective = false;  // And akin to a noun, as "renal" is.
};

// Letter case makes no difference.
std::uint64_t hash_spelling(Text word);

class Lexicon {
 public:
  void add_kinds(Text word, std::uint16_t kinds) { kinds_[hash_spelling(word)] |= kinds; }
  // Every form must be added before the first word that is akin.
  void add_form(Text word, Text usual);
  void add_akin(Text word, Text usual);

  // All but its `lengths` and `starts`.
  Word describe(Text word) const;

  Folds folds;

 private:
  std::string form_of(std::string word) const;

  std::unordered_map<std::uint64_t, std::uint16_t> kinds_;
  std::unordered_map<std::string, std::string> forms_;
  std::unordered_map<std::string, std::string> kin_;
};

}  // namespace cuiselect::tagger
