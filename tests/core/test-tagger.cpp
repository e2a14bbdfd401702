// The tagger, on a written note and on random ones that are made of all that the rules react to.
#include <doctest/doctest.h>

#include <random>
#include <string>

#include "helper-tagger.h"

using namespace cuiselect;
using namespace cuiselect::testing;

TEST_CASE("terms are found at their characters, through accents and changes of order") {
  tagger::TermCollector collector;
  for (const Text term : {"fever", "kidney failure"}) collector.add_term(collector.concept_of(term), term, true);
  Tasks tasks;
  const std::vector<std::tuple<int, int, int, int>> expected{{0, 0, 0, 0}, {0, 1, 7, 0}};
  CHECK(tag(collector, {"F\xC3\xA9ver. Failure of the kidney."}, {tagger::Ambiguous::kAll, true}, tasks) == expected);
}

TEST_CASE("threads do not change what is tagged") {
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
    REQUIRE_MESSAGE(expected.size() > texts.size(), "terms are found");
    REQUIRE_MESSAGE(run(shared, spans) == expected, "threads change nothing");
  }
}
