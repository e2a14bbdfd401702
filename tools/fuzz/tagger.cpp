// A libFuzzer target. Any bytes must pass without a fault as RRF, as OBO, as terms, as a cue and as a note.
#include <unistd.h>

#include <fstream>
#include <stdexcept>

#include "../../tests/core/helper-tagger.h"
#include "core/tagger/sources.h"

// A refusal is no fault.
template <typename Refusal>
static void survive(const std::function<void()>& work) {
  try {
    work();
  } catch (const Refusal&) {
    return;
  }
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cuiselect;
  using namespace cuiselect::tagger;

  // In a buffer of exactly its size, so that reading one byte too far is caught.
  const std::vector<char> exact(data, data + size);
  const Text text(exact.data(), size);
  static const std::string path = "input-" + std::to_string(getpid());
  unlink(path.c_str());  // overwriting would wait for the disk
  std::ofstream(path, std::ios::binary) << text;
  Tasks tasks;
  TermCollector terms;
  survive<BadSource>([&] { read_rrf_names({path, path}, {{"ENG"}, {}, {"N"}}, terms, tasks); });
  survive<BadSource>([&] { read_rrf_types({path}, terms, tasks); });
  survive<BadSource>([&] { read_obo(path, {"EXACT"}, terms, tasks); });
  for (Text rest = text.substr(0, size / 2); !rest.empty();) {
    const Text term = take_until(rest, '\n');
    terms.add_term(terms.concept_of(term.substr(0, 2)), term, false);
  }
  testing::tag(terms, {text}, {static_cast<Ambiguous>(size % 3), size % 2 == 0}, tasks);

  static const testing::Language language;
  static Tokeniser tokeniser(language.lexicon, Tokeniser::Mode::kCue);
  survive<std::runtime_error>([&] { Phrases().add(text.substr(0, 40), {}, language.lexicon, tokeniser); });
  return 0;
}
