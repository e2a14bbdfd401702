// What both halves of the tagger's bindings take from R.
#pragma once

#include <Rcpp.h>

#include "core/tagger/lexicon.h"
#include "r_strings.h"

namespace cuiselect {

// `words` comes from tagger_words() in R.
inline tagger::Lexicon read_lexicon(const Rcpp::List& words) {
  tagger::Lexicon lexicon;
  const Rcpp::CharacterVector word = words["word"];
  const Rcpp::IntegerVector kinds = words["kinds"];
  for (R_xlen_t k = 0; k < word.size(); ++k) lexicon.add_kinds(text_at(word, k), kinds[k]);
  const Rcpp::CharacterVector variant = words["variant"];
  const Rcpp::CharacterVector usual = words["usual"];
  const Rcpp::LogicalVector is_form = words["is_form"];
  for (R_xlen_t k = 0; k < variant.size(); ++k) {
    const auto add = is_form[k] ? &tagger::Lexicon::add_form : &tagger::Lexicon::add_akin;
    (lexicon.*add)(text_at(variant, k), text_at(usual, k));
  }
  const Rcpp::IntegerVector code = words["code"];
  const Rcpp::CharacterVector folded = words["folded"];
  lexicon.folds.reserve(code.size());
  for (R_xlen_t k = 0; k < code.size(); ++k) lexicon.folds.emplace(code[k], text_at(folded, k));
  return lexicon;
}

}  // namespace cuiselect
