// The phrases that give a mention its context, and the headings of sections. inst/tagger/ holds the lists.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/mentions/context.h"
#include "core/tagger/tokens.h"

namespace cuiselect::tagger {

// R/tag-rules.R lists these in this order; ?tagger_rules says what each does.
enum class Action : std::uint8_t { kForward, kOpening, kBackward, kFinal, kAnswer, kSpare, kEnd, kNone, kHeading };

struct Cue {
  Action action;
  std::uint8_t flags;  // A bit for each mentions::Flag.
  int reach;           // In words. For a heading, its section.
};

class Phrases {
 public:
  struct Found {
    std::size_t end = 0;  // 0 if there is none.
    const std::vector<Cue>* cues = nullptr;
  };

  // In `pattern`, spaces separate the places of a phrase, | the words that may fill one, and a final ? makes one
  // optional.
  void add(Text pattern, const Cue& cue, const Lexicon& lexicon, Tokeniser& tokeniser);

  bool may_start_with(const Word& word) const;
  Found longest_at(const Tokens& tokens, std::size_t first) const;

 private:
  static constexpr std::size_t kFilterBits = std::size_t{1} << 17U;

  const std::vector<Cue>* find(std::uint64_t node) const;

  // Nearly every search fails, and this is far quicker to ask than the map.
  std::vector<bool> filter_ = std::vector<bool>(kFilterBits);
  // Every beginning of a phrase, by a hash of its words.
  std::unordered_map<std::uint64_t, std::vector<Cue>> nodes_;
};

struct Rules {
  std::uint8_t starts_of(const Word& word) const {
    std::uint8_t starts = headings.may_start_with(word) ? kStartsHeading : 0;
    for (std::size_t flag = 0; flag < cues.size(); ++flag) starts |= cues[flag].may_start_with(word) ? 1U << flag : 0;
    return starts;
  }

  // Each flag is read by its own cues alone.
  std::array<Phrases, mentions::kFlags> cues;
  Phrases headings;
  std::vector<bool> has_subheadings;  // For each section.
};

}  // namespace cuiselect::tagger
