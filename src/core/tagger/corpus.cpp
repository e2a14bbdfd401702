#include "core/tagger/corpus.h"

#include <algorithm>
#include <atomic>
#include <string>
#include <tuple>

#include "core/tagger/context.h"

namespace cuiselect::tagger {
namespace {

constexpr std::size_t kBytesABlock = std::size_t{1} << 18U;

// Turns byte offsets into character offsets. It is quick if each is near the last.
class CharacterCounter {
 public:
  explicit CharacterCounter(Text text) : text_(text) {}

  int operator()(std::size_t byte) {
    for (; at_ < byte; ++at_) count_ += is_continuation(text_[at_]) ? 0 : 1;
    for (; at_ > byte; --at_) count_ -= is_continuation(text_[at_ - 1]) ? 0 : 1;
    return count_;
  }

 private:
  Text text_;
  std::size_t at_ = 0;
  int count_ = 0;
};

void pool_from(std::vector<Mention>& mentions, std::size_t first) {
  const auto identity = [](const Mention& m) { return std::tie(m.concept_code, m.trigger, m.section, m.flags); };
  const auto begin = mentions.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, mentions.end(), [&](const Mention& a, const Mention& b) {
    return identity(a) != identity(b) ? identity(a) < identity(b) : a.start < b.start;
  });
  auto out = begin;
  for (auto in = begin; in != mentions.end(); ++in) {
    if (out != begin && identity(out[-1]) == identity(*in)) {
      ++out[-1].count;
    } else {
      *out++ = *in;
    }
  }
  std::sort(begin, out, [](const Mention& a, const Mention& b) { return a.start < b.start; });
  mentions.erase(out, mentions.end());
}

// One thread's tools.
class NoteTagger {
 public:
  NoteTagger(const Lexicon& lexicon, const Index& index, const Rules& rules, const Options& options)
      : rules_(rules),
        options_(options),
        folded_(lexicon.folds),
        tokeniser_(lexicon, Tokeniser::Mode::kNote,
                   [&](Word& word) {
                     word.lengths = index.lengths_with(word.key);
                     word.starts = rules.starts_of(word);
                   }),
        matcher_(index, lexicon, options.ambiguous) {}

  void tag(Text note, int number, Tagged& result, const Tasks& tasks) {
    const Text text = folded_.fold(note);
    Tokens& tokens = tokeniser_.split(text);
    const std::vector<Section> sections = find_sections(tokens, rules_);
    std::vector<Match>& matches = matcher_.find(text, tokens, tokeniser_.letters(), tasks);
    add_context(tokens, rules_, sections, matches);

    CharacterCounter place(note);
    const std::size_t before = result.mentions.size();
    for (const Match& match : matches) {
      const std::size_t start = folded_.origin(tokens[match.first].begin);
      const std::size_t end = folded_.origin_of_end(tokens[match.end - 1].end);
      const int trigger = result.triggers.intern(on_one_line(note.substr(start, end - start)));
      const int order = static_cast<int>(result.mentions.size() - before);
      Mention mention{number, match.concept_code, trigger, match.section, match.flags, 1, order, 0};
      if (options_.spans) {
        mention.start = place(start);
        mention.end = place(end);
      }
      result.mentions.push_back(mention);
    }
    if (!options_.spans) pool_from(result.mentions, before);
  }

 private:
  Text on_one_line(Text text) {
    line_.clear();
    for (const char c : text) {
      const bool is_space = is_space_or_control(c);
      if (!is_space || !ends_with(line_, " ")) line_ += is_space ? ' ' : c;
    }
    return line_;
  }

  const Rules& rules_;
  const Options& options_;
  FoldedText folded_;
  Tokeniser tokeniser_;
  Matcher matcher_;
  std::string line_;
};

}  // namespace

Tagged tag_notes(const std::vector<Text>& notes, const Lexicon& lexicon, const Index& index, const Rules& rules,
                 const Options& options, Tasks& tasks) {
  std::vector<std::size_t> starts{0};
  std::size_t bytes = 0;
  for (std::size_t note = 0; note < notes.size(); ++note) {
    bytes += notes[note].size() + 1;
    if (bytes < kBytesABlock && note + 1 < notes.size()) continue;
    starts.push_back(note + 1);
    bytes = 0;
  }
  std::vector<Tagged> blocks(starts.size() - 1);
  std::atomic<std::size_t> next{0};
  tasks.expect(blocks.size());
  // A thread keeps its tagger, and so the words that it has looked up.
  tasks.run(std::min(tasks.threads(), blocks.size()), [&](std::size_t) {
    NoteTagger tagger(lexicon, index, rules, options);
    for (std::size_t block = next++; block < blocks.size(); block = next++) {
      for (std::size_t note = starts[block]; note < starts[block + 1]; ++note) {
        tagger.tag(notes[note], static_cast<int>(note), blocks[block], tasks);
      }
      tasks.advance();
    }
  });

  Tagged all;
  std::size_t count = 0;
  for (const Tagged& block : blocks) count += block.mentions.size();
  all.mentions.reserve(count);
  for (Tagged& block : blocks) {
    tasks.checkpoint();
    const std::vector<int> codes = all.triggers.absorb(block.triggers);
    for (Mention& mention : block.mentions) mention.trigger = codes[mention.trigger];
    all.mentions.insert(all.mentions.end(), block.mentions.begin(), block.mentions.end());
    block = {};
  }
  return all;
}

}  // namespace cuiselect::tagger
