// Tags many notes, on several threads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/mentions/dictionary.h"
#include "core/tagger/cues.h"
#include "core/tagger/matcher.h"

namespace cuiselect::tagger {

struct Mention {
  int note;
  int concept_code;
  int trigger;
  int section;
  int flags;
  int count;
  // Characters of the original note, from 0, with each end just past the last.
  int start;
  int end;
};

struct Options {
  Ambiguous ambiguous = Ambiguous::kBest;
  bool spans = false;  // Otherwise a note's mentions that differ only in place are one, and have no places.
};

// In order of note, and then of place. A trigger is the matched text, with each run of white space as one space.
struct Tagged {
  std::vector<Mention> mentions;
  mentions::Dictionary triggers;
};

// Notes are UTF-8, and shorter than 256 MiB.
Tagged tag_notes(const std::vector<Text>& notes, const Lexicon& lexicon, const Index& index, const Rules& rules,
                 const Options& options, Tasks& tasks);

}  // namespace cuiselect::tagger
