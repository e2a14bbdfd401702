// Notes to the columns of their mentions.
#include <functional>
#include <type_traits>
#include <vector>

#include "core/tagger/corpus.h"
#include "job.h"
#include "r_vectors.h"
#include "tagger_input.h"

namespace {

using namespace cuiselect;
using namespace cuiselect::tagger;

// Reads in place what cpp_index_terms() copied there: an index is too large to copy again. R aligns a vector's data as
// it does doubles.
template <typename Value>
View<Value> view_of(SEXP raw) {
  static_assert(alignof(Value) <= alignof(double));
  static_assert(std::is_standard_layout_v<Value> && std::is_trivially_copyable_v<Value>);
  return {reinterpret_cast<const Value*>(RAW(raw)), static_cast<std::size_t>(XLENGTH(raw)) / sizeof(Value)};
}

// Calls `take` on each row of `table`, whose columns are phrase, action (from 0), flags and reach.
void for_each_rule(const Rcpp::List& table, const std::function<void(Text, const Cue&)>& take) {
  const Rcpp::CharacterVector phrase = table["phrase"];
  const Rcpp::IntegerVector action = table["action"];
  const Rcpp::IntegerVector flags = table["flags"];
  const Rcpp::IntegerVector reach = table["reach"];
  for (R_xlen_t k = 0; k < phrase.size(); ++k) {
    take(text_at(phrase, k), {static_cast<Action>(action[k]), static_cast<std::uint8_t>(flags[k]), reach[k]});
  }
}

Rules read_rules(const Rcpp::List& tables, const Lexicon& lexicon) {
  Tokeniser tokeniser(lexicon, Tokeniser::Mode::kCue);
  Rules rules;
  for_each_rule(tables["cues"], [&](Text phrase, const Cue& cue) {
    for (std::size_t flag = 0; flag < rules.cues.size(); ++flag) {
      if ((cue.flags >> flag & 1U) != 0) rules.cues[flag].add(phrase, cue, lexicon, tokeniser);
    }
  });
  for_each_rule(tables["headings"],
                [&](Text phrase, const Cue& cue) { rules.headings.add(phrase, cue, lexicon, tokeniser); });
  rules.has_subheadings = Rcpp::as<std::vector<bool>>(tables["subheadings"]);
  return rules;
}

}  // namespace

// `notes` are UTF-8, and `rules` comes from coded_rules() in R. Codes count from 0, and so do starts.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tag_notes(const Rcpp::CharacterVector& notes, const Rcpp::List& index, const Rcpp::List& words,
                         const Rcpp::List& rules, int ambiguous, bool spans, const Rcpp::List& job) {
  const Lexicon lexicon = read_lexicon(words);
  const Rules phrases = read_rules(rules, lexicon);
  const Index terms{view_of<Entry>(index["entries"]), view_of<std::uint32_t>(index["buckets"]),
                    view_of<std::uint64_t>(index["filter"]), view_of<std::uint64_t>(index["words"])};
  std::vector<Text> texts(notes.size());
  for (R_xlen_t k = 0; k < notes.size(); ++k) texts[k] = text_at(notes, k);
  const Options options{static_cast<Ambiguous>(ambiguous), spans};
  Tagged tagged;
  run_job(job, [&](Tasks& tasks) { tagged = tag_notes(texts, lexicon, terms, phrases, options, tasks); });

  Rcpp::List columns;
  const auto add = [&](const char* name, int Mention::*field) {
    columns[name] = column_of<INTSXP>(tagged.mentions, std::mem_fn(field));
  };
  add("note", &Mention::note);
  add("concept", &Mention::concept_code);
  add("trigger", &Mention::trigger);
  add("section", &Mention::section);
  add("flags", &Mention::flags);
  add("count", &Mention::count);
  if (spans) {
    add("start", &Mention::start);
    add("end", &Mention::end);
  }
  return Rcpp::List::create(Rcpp::Named("columns") = columns, Rcpp::Named("triggers") = utf8_strings(tagged.triggers));
}
