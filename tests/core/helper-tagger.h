// Takes any terms and notes through the whole tagger, and checks what must hold of every result.
#pragma once

#include <algorithm>
#include <tuple>

#include "core/tagger/corpus.h"
#include "core/tagger/terms.h"
#include "helper.h"

namespace cuiselect::testing {

// A word of each kind and a cue of each action, which is enough to reach every rule.
struct Language {
  Language() {
    using namespace tagger;
    const std::vector<Text> words{"of", "with", "or", "disease", "all", "mg", "non", "type", "to", "dr", "name", "the"};
    for (std::size_t k = 0; k < words.size(); ++k) lexicon.add_kinds(words[k], 1U << k);
    lexicon.add_form("ii", "2");
    lexicon.add_akin("renal", "kidney");
    lexicon.folds = {{0xE9, "e"}, {0x3B1, "alpha"}, {0x301, ""}, {0x2019, "'"}, {0x2610, "[]"}};
    Tokeniser tokeniser(lexicon, Tokeniser::Mode::kCue);
    const std::vector<Text> cues{"no|(-)|[] evidence?", "negative", "in 2000", "no|absent", "but|+", "no change"};
    for (std::size_t k = 0; k < cues.size(); ++k) {
      rules.cues[k == 2].add(cues[k], {static_cast<Action>(k), 0, 6}, lexicon, tokeniser);
    }
    rules.headings.add("family? history", {Action::kHeading, 1, 0}, lexicon, tokeniser);
    rules.headings.add("exam", {Action::kHeading, 0, 1}, lexicon, tokeniser);
    rules.has_subheadings = {false, true};
  }

  tagger::Lexicon lexicon;
  tagger::Rules rules;
};

template <typename Value>
tagger::View<Value> view(const std::vector<Value>& values) {
  return {values.data(), values.size()};
}

inline std::vector<std::tuple<int, int, int, int>> tag(tagger::TermCollector& terms, const std::vector<Text>& notes,
                                                       const tagger::Options& options, Tasks& tasks) {
  using namespace tagger;
  static const Language language;
  const PackedTerms packed = terms.pack(std::vector<bool>(terms.types().size(), true));
  const IndexArrays arrays =
      build_index(packed.terms, view(packed.term_concepts), view(packed.term_ranks), language.lexicon, tasks);
  const Index index{view(arrays.entries), view(arrays.buckets), view(arrays.filter), view(arrays.words)};
  std::vector<std::tuple<int, int, int, int>> found;
  for (const Mention& m : tag_notes(notes, language.lexicon, index, language.rules, options, tasks).mentions) {
    require(m.concept_code < static_cast<int>(packed.concept_types.size()), "a concept is the dictionary's");
    require(!options.spans || (m.start <= m.end && m.end <= static_cast<int>(notes[m.note].size())),
            "a span is inside");
    found.emplace_back(m.note, m.concept_code, m.start, m.flags);
  }
  return found;
}

}  // namespace cuiselect::testing
