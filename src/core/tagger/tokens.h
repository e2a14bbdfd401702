// Cuts folded text into words, and says what stands between them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/tagger/lexicon.h"

namespace cuiselect::tagger {

// From the weakest to the strongest. kGlued is between letters and digits. kLine is a line break that ends a sentence
// unless a term runs across it; one that merely wraps the text is a kSpace.
enum class Gap : std::uint8_t { kGlued, kSpace, kPunctuation, kLine, kStop };

// Bits. All but the last three are of the gap before a token.
enum Mark : std::uint16_t {
  kComma = 1U << 0U,
  kColon = 1U << 1U,
  kOpening = 1U << 2U,
  kClosing = 1U << 3U,
  kHyphen = 1U << 4U,
  kDash = 1U << 5U,
  kQuestion = 1U << 6U,
  kNewLine = 1U << 7U,
  kParagraph = 1U << 8U,
  kBullet = 1U << 9U,
  kSlash = 1U << 10U,
  kPossessive = 1U << 11U,
  kHeading = 1U << 12U,
  kDefining = 1U << 13U,  // Part of an abbreviation in brackets, where it is defined.
};

struct Token : Word {
  bool is(std::uint16_t any_kinds) const { return (kinds & any_kinds) != 0; }
  bool has(std::uint16_t any_marks) const { return (marks & any_marks) != 0; }
  bool is_capitalised() const { return (capitals & 1U) != 0; }

  std::uint16_t marks = 0;
  Gap gap = Gap::kSpace;
  std::uint8_t capitals = 0;  // A bit for each of its first eight bytes.
  bool all_capitals = false;  // Two or more, and nothing else.
  std::uint8_t letters = 0;   // Without a possessive or an acronym's plural; at most 255.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// The last is an empty one after a kStop.
using Tokens = std::vector<Token>;

// Case says nothing in a note that has only one.
enum class Letters : std::uint8_t { kMixed, kUpper, kLower };

class Tokeniser {
 public:
  // `annotate` fills in a word's `lengths` and `starts`. A term has no sentences, lists or placeholders, and its
  // prefixes always join the next word; in a note they do if that gives a word of the dictionary.
  enum class Mode : std::uint8_t { kTerm, kCue, kNote };
  Tokeniser(const Lexicon& lexicon, Mode mode, std::function<void(Word&)> annotate = nullptr);

  // The result lasts until the next call.
  Tokens& split(Text text);
  Letters letters() const { return letters_; }

 private:
  const Word& look_up(Text word);
  std::size_t read_gap(std::size_t at, Token& token);
  std::size_t read_symbol(std::size_t at, Token& token);
  std::size_t read_word(std::size_t at, Token& token);
  std::size_t placeholder_size(std::size_t at);
  bool ends_sentence(std::size_t period) const;
  Gap judge_line_break(const Token& token) const;
  bool join_to_previous(const Token& token);
  void read_in_context(Token& token);

  const Lexicon& lexicon_;
  Mode mode_;
  std::function<void(Word&)> annotate_;
  std::vector<Word> cache_;
  Text text_;
  Tokens tokens_;
  Letters letters_ = Letters::kMixed;
  std::size_t full_line_ = 0;  // A line this long may have been wrapped.
  std::size_t line_start_ = 0;
  std::size_t previous_line_ = 0;  // Its length.
};

}  // namespace cuiselect::tagger
