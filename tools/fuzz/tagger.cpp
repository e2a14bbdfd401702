// A libFuzzer target. Any bytes must pass without a fault as RRF, as OBO, as terms, as a cue and as a note.
#include <unistd.h>

#include <fstream>
#include <stdexcept>

#include "../sanitize/tagger_run.h"
#include "core/tagger/sources.h"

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
  driver::throws<BadSource>([&] { read_rrf_names({path, path}, {{"ENG"}, {}, {"N"}}, terms, tasks); });
  driver::throws<BadSource>([&] { read_rrf_types({path}, terms, tasks); });
  driver::throws<BadSource>([&] { read_obo(path, {"EXACT"}, terms, tasks); });
  for (Text rest = text.substr(0, size / 2); !rest.empty();) {
    const Text term = take_until(rest, '\n');
    terms.add_term(terms.concept_of(term.substr(0, 2)), term, false);
  }
  driver::tag(terms, {text}, {static_cast<Ambiguous>(size % 3), size % 2 == 0}, tasks);

  static const driver::Language language;
  static Tokeniser tokeniser(language.lexicon, Tokeniser::Mode::kCue);
  driver::throws<std::runtime_error>([&] { Phrases().add(text.substr(0, 40), {}, language.lexicon, tokeniser); });
  return 0;
}
