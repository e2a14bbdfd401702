// A note's sections, and whether each match is negated, another person's, hypothetical or historical.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/tagger/cues.h"
#include "core/tagger/matcher.h"

namespace cuiselect::tagger {

// It lasts until the next one. Text under no known heading has the code -1.
struct Section {
  std::size_t first;
  int code;
  std::uint8_t flags;
};

// Also marks the known headings, each as a sentence of its own.
std::vector<Section> find_sections(Tokens& tokens, const Rules& rules);

void add_context(const Tokens& tokens, const Rules& rules, const std::vector<Section>& sections,
                 std::vector<Match>& matches);

}  // namespace cuiselect::tagger
