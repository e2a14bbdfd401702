#include "core/tagger/context.h"

#include <algorithm>

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kLongestList = 30;
constexpr std::size_t kReachWithinList = 3;
constexpr std::size_t kLongestLabel = 4;
// The "non" of "non-smoker, diabetes" is about one word, and takes no list.
constexpr int kLeastReachOverConjunctions = 3;
constexpr int kLeastReachOverCommas = 4;

// One pass over a note, for one flag. A forward cue opens a scope, and the matches inside it get the flag.
class FlagReader {
 public:
  FlagReader(const Tokens& tokens, const Phrases& cues, std::uint8_t flag, std::vector<Match>& matches)
      : tokens_(tokens), cues_(cues), flag_(flag), matches_(matches) {}

  void read() {
    std::size_t match_end = 0;
    for (std::size_t at = 0; next_ < matches_.size() || at < match_end + kLongestList; ++at) {
      if (at + 1 == tokens_.size()) return;
      // A cue inside a term, as in "migraine without aura", belongs to the term.
      if (at < match_end) continue;
      const Token& token = tokens_[at];
      if (token.gap > Gap::kSpace) cross_punctuation(at);
      if (left_ >= 0 && at >= cue_end_) spend_reach(at);
      for (; next_ < matches_.size() && matches_[next_].first == at; ++next_) {
        Match& match = matches_[next_];
        // Nor does a cue flag its own words, some of which are concepts in UMLS.
        const bool in_scope = match.end > cue_end_ ? left_ >= 0 : was_open_;
        if (closed_at_ > sentence_first_) match.flags &= ~flag_;
        if (in_scope && (at >= spared_end_ || token.gap > Gap::kSpace || tokens_[at - 1].is(kConjunction)))
          match.flags |= flag_;
        match_end = match.end;
      }
      if ((token.starts & flag_) != 0 && at >= cue_end_ && !token.has(kHeading)) read_cue(at);
    }
  }

 private:
  static constexpr int kClosed = -1;

  void spend_reach(std::size_t at) {
    const Token& token = tokens_[at];
    const bool is_joined = token.has(kSlash) || token.is(kConjunction) || tokens_[at - 1].is(kConjunction);
    if (token.has(kComma)) {
      left_ = reach_ >= kLeastReachOverCommas ? reach_ : 0;
    } else if (is_joined && reach_ >= kLeastReachOverConjunctions) {
      left_ = reach_;
    }
    --left_;
  }

  // A colon usually ends a label, which starts afresh. But the cue may still be waiting for what it is about.
  bool is_waiting(std::size_t at) const {
    if (at == cue_end_ || tokens_[at - 1].is(kConnective)) return true;
    const bool has_match = next_ > 0 && matches_[next_ - 1].end > cue_end_;
    return !has_match &&
           std::none_of(&tokens_[std::min(at, std::max(cue_end_, sentence_first_))], &tokens_[at],
                        [](const Token& token) { return token.is_capitalised() || token.gap > Gap::kSpace; });
  }

  void cross_punctuation(std::size_t at) {
    const Token& token = tokens_[at];
    const bool introduces = token.has(kColon) && left_ >= 0 && is_waiting(at);
    if (introduces) left_ = reach_;
    if (token.has(kColon) && !introduces) is_listing_ = false;
    if ((token.has(kColon) && !introduces) || (token.has(kClosing) && opened_in_brackets_)) left_ = kClosed;
    in_brackets_ = token.has(kOpening) || (in_brackets_ && !token.has(kClosing));
    if (token.gap >= Gap::kLine) end_sentence(at, introduces);
  }

  // After "Denies:", each line of the list that follows is in its scope.
  void end_sentence(std::size_t at, bool introduces) {
    const Token& token = tokens_[at];
    const bool is_item = token.has(kBullet) || token.is(kNumber);
    const bool after_number = at == sentence_first_ + 1 && tokens_[at - 1].is(kNumber);
    if (introduces) {
      is_listing_ = true;
      list_has_items_ = is_item;
    } else if (!after_number) {
      is_listing_ = is_listing_ && token.has(kNewLine) && !token.has(kParagraph | kHeading) &&
                    is_item == list_has_items_ && (is_item || token.gap == Gap::kLine);
    }
    left_ = is_listing_ ? reach_ : kClosed;
    in_brackets_ = opened_in_brackets_ = false;
    sentence_first_ = at;
  }

  bool follows_label(std::size_t at) const { return tokens_[at].has(kColon | kDash | kQuestion); }

  // A form may have several fields on a line: "Fever: no  Cough: yes", or "cocaine-NEG opiate-POS".
  bool ends_clause(std::size_t first, std::size_t end) const {
    const Token& next = tokens_[end];
    if (next.gap >= Gap::kLine) return !next.has(kColon);
    if (next.has(kComma | kClosing) || tokens_[first].has(kHyphen)) return true;
    const std::size_t longest = next.is_capitalised() ? kLongestLabel : 1;
    for (std::size_t at = end + 1; follows_label(first) && at <= end + longest; ++at) {
      if (tokens_[at].has(kColon | kQuestion)) return true;
      if (tokens_[at].gap > Gap::kSpace) break;
    }
    return false;
  }

  // "Was negative" looks back, unless it is the start of "was negative for".
  bool gives_way(std::size_t first, std::size_t end, const std::vector<Cue>& cues) const {
    if (cues.front().action != Action::kBackward) return false;
    for (std::size_t at = first + 1; at < end; ++at) {
      if (cues_.longest_at(tokens_, at).end > end) return true;
    }
    return false;
  }

  void read_cue(std::size_t at) {
    const auto [end, cues] = cues_.longest_at(tokens_, at);
    if (!cues || gives_way(at, end, *cues)) return;
    // In "denies the overdose" it is the overdose itself that is denied.
    if (cues->front().action == Action::kSpare) {
      if (at > cue_end_ && !tokens_[at].has(kComma)) spared_end_ = end + cues->front().reach;
      return;
    }
    spared_end_ = 0;
    cue_end_ = end;
    was_open_ = left_ >= 0;
    const Token& next = tokens_[end];
    const bool is_final = ends_clause(at, end);
    bool is_answer = false;
    int reach = 0;
    for (const Cue& cue : *cues) {
      if (cue.action == Action::kBackward) reach_back(at, cue);
      if (is_final && (cue.action == Action::kFinal || (cue.action == Action::kAnswer && follows_label(at)))) {
        is_answer = reach_back(at, cue) || follows_label(at);
      }
      const bool opens = cue.action == Action::kOpening && tokens_[at].gap > Gap::kSpace && !next.has(kHyphen);
      if (cue.action == Action::kForward || opens) reach = std::max(reach, cue.reach);
      if (cue.action == Action::kEnd) {
        left_ = kClosed;
        closed_at_ = end;
      }
    }
    if (reach == 0 || is_answer) return;
    if (left_ < 0) opened_in_brackets_ = in_brackets_;
    reach_ = left_ = std::max(left_, reach);
  }

  // Flags the nearest match before a cue, and the rest of a list that it ends. False if there is none.
  bool reach_back(std::size_t cue_first, const Cue& cue) {
    const bool is_answer = cue.action != Action::kBackward && follows_label(cue_first);
    const std::size_t earliest = std::max(closed_at_, is_answer ? 0 : sentence_first_);
    std::size_t edge = cue_first;
    bool in_list = false;
    for (std::size_t k = next_; k-- > 0 && next_ - k <= kLongestList;) {
      Match& match = matches_[k];
      if (match.first >= cue_first) continue;
      if (match.first != edge) {
        const bool is_nearest = edge == cue_first;
        const std::size_t reach = is_nearest ? cue.reach : kReachWithinList;
        if (match.first < earliest || match.end > edge || edge - match.end >= reach) break;
        const Token* from = &tokens_[match.end];
        const Token* to = &tokens_[edge] + 1;
        const bool has_comma = std::any_of(from, to, [](const Token& t) { return t.has(kComma); });
        const bool is_joined =
            std::any_of(from, to, [](const Token& t) { return t.is(kConjunction) || t.has(kSlash); });
        const bool is_broken =
            std::any_of(from, to - (is_nearest ? 1 : 0), [](auto& t) { return t.gap >= Gap::kLine; });
        if (is_broken || (is_nearest ? has_comma : !is_joined && !(in_list && has_comma))) break;
        in_list = !is_nearest;
      }
      match.flags |= flag_;
      edge = match.first;
    }
    return edge != cue_first;
  }

  const Tokens& tokens_;
  const Phrases& cues_;
  std::uint8_t flag_;
  std::vector<Match>& matches_;
  std::size_t next_ = 0;  // The first match that is still ahead.
  std::size_t sentence_first_ = 0;
  std::size_t cue_end_ = 0;
  std::size_t spared_end_ = 0;
  std::size_t closed_at_ = 0;  // For the rest of its sentence, that overrides the section's flag too.
  int left_ = kClosed;         // Words of the scope.
  int reach_ = 0;
  bool was_open_ = false;  // Before the last cue.
  bool in_brackets_ = false;
  bool opened_in_brackets_ = false;
  bool is_listing_ = false;
  bool list_has_items_ = false;
};

}  // namespace

void add_context(const Tokens& tokens, const Rules& rules, const std::vector<Section>& sections,
                 std::vector<Match>& matches) {
  auto section = sections.begin();
  for (Match& match : matches) {
    while (section + 1 != sections.end() && section[1].first <= match.first) ++section;
    match.section = section->code;
    match.flags = section->flags;
  }
  for (std::size_t flag = 0; flag < rules.cues.size(); ++flag) {
    FlagReader(tokens, rules.cues[flag], 1U << flag, matches).read();
  }
}

}  // namespace cuiselect::tagger
