#include <algorithm>

#include "core/tagger/context.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kLongestLabel = 6;

// Some notes have lost their line breaks, so a heading may follow anything but the other words of a longer one.
bool can_start_heading(const Tokens& tokens, std::size_t at) {
  if (tokens[at].gap >= Gap::kLine || tokens[at].has(kComma)) return true;
  return tokens[at].is_capitalised() && !tokens[at - 1].is_capitalised() && !tokens[at - 1].is(kConnective);
}

// Is it a few words that end in a colon, or a line of capitals after a blank one?
bool is_label(const Tokens& tokens, std::size_t first) {
  if (tokens[first].gap < Gap::kLine && !tokens[first].all_capitals) return false;
  for (std::size_t at = first + 1; at <= first + kLongestLabel; ++at) {
    if (tokens[at].has(kColon)) return true;
    if (tokens[at].has(kNewLine)) return tokens[first].has(kParagraph) && tokens[first].all_capitals && at > first + 1;
    if (tokens[at].gap >= Gap::kLine || tokens[at].has(kComma)) break;
  }
  return false;
}

// As "Mother:" does in a family history.
bool repeats_flags(const Tokens& tokens, std::size_t at, const Rules& rules, std::uint8_t flags) {
  const auto is_forward = [](const Cue& cue) { return cue.action == Action::kForward; };
  const std::size_t limit = at + kLongestLabel;
  do {
    for (std::size_t flag = 0; flag < rules.cues.size(); ++flag) {
      const auto* cues = (flags >> flag & 1U) != 0 ? rules.cues[flag].longest_at(tokens, at).cues : nullptr;
      if (cues && std::any_of(cues->begin(), cues->end(), is_forward)) return true;
    }
  } while (!tokens[++at].has(kColon | kNewLine) && at < limit);
  return false;
}

}  // namespace

std::vector<Section> find_sections(Tokens& tokens, const Rules& rules) {
  std::vector<Section> sections{{0, -1, 0}};
  bool heading_in_capitals = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!can_start_heading(tokens, at)) continue;
    const auto [end, cues] = rules.headings.longest_at(tokens, at);
    const bool has_line = cues && tokens[at].has(kNewLine) && tokens[at].gap >= Gap::kLine &&
                          tokens[at].is_capitalised() && tokens[end].has(kNewLine | kDash) &&
                          !tokens[end].has(kComma) &&
                          (tokens[end].is_capitalised() || tokens[end].gap >= Gap::kPunctuation);
    if (cues && (tokens[end].has(kColon) || has_line)) {
      sections.push_back({end, cues->back().reach, cues->back().flags});
      heading_in_capitals = tokens[at].all_capitals;
      tokens[at].gap = tokens[end].gap = Gap::kStop;
      for (; at < end; ++at) tokens[at].marks |= kHeading;
      --at;
      continue;
    }
    // A flag that ran on past its section would cost the patient's own concepts, so in doubt a section ends.
    const Section& current = sections.back();
    if (current.code < 0 || at == current.first || rules.has_subheadings[current.code]) continue;
    const bool is_new_paragraph = tokens[at].has(kParagraph) && !tokens[at].has(kBullet) && !tokens[at].is(kNumber);
    const bool is_lesser = heading_in_capitals && !tokens[at].all_capitals && current.flags == 0;
    const bool may_end = (is_label(tokens, at) && !is_lesser) || (is_new_paragraph && current.flags != 0);
    if (may_end && !repeats_flags(tokens, at, rules, current.flags)) sections.push_back({at, -1, 0});
  }
  return sections;
}

}  // namespace cuiselect::tagger
