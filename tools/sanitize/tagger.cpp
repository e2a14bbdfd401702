// Tags random notes, made of all that the rules react to, on one thread and on several.
#include <random>
#include <string>

#include "tagger_run.h"

using namespace cuiselect;
using namespace cuiselect::driver;

int main() {
  const std::vector<Text> terms{"fever", "kidney failure",  "heart failure", "ALL",
                                "OD",    "type 2 diabetes", "Crohn disease"};
  const std::vector<Text> others{"no", "or", "of", "the", "renal", "failure", "Crohn's", "KF", "Family history",
                                 "2",  "mg"};
  const std::vector<Text> gaps{" ",  " ", " ",    ", ",       ". ",  ":\n",  "\n- ", " (",
                               ") ", "-", "\n\n", "\xCE\xB1", "[**", "\xE2", "?"};
  std::mt19937 random(1);
  const auto pick = [&](const std::vector<Text>& from) { return from[random() % from.size()]; };
  std::vector<std::string> texts(3000);
  for (std::string& text : texts) {
    for (auto size = random() % 200; size > 0; --size)
      text.append(pick(random() % 2 ? terms : others)).append(pick(gaps));
  }
  const auto run = [&](Tasks& tasks, bool spans) {
    tagger::TermCollector collector;
    for (const Text term : terms) collector.add_term(collector.concept_of(term), term, true);
    return tag(collector, {texts.begin(), texts.end()}, {tagger::Ambiguous::kAll, spans}, tasks);
  };
  Tasks alone;
  Tasks shared(4, launch_threads);
  for (const bool spans : {false, true}) {
    const auto expected = run(alone, spans);
    require(expected.size() > texts.size(), "terms are found");
    require(run(shared, spans) == expected, "threads change nothing");
  }
}
