// Text between R and the core.
#pragma once

#include <Rcpp.h>

#include "core/mentions/dictionary.h"

namespace cuiselect {

// `strings` must be UTF-8.
inline Text text_at(SEXP strings, R_xlen_t k) {
  SEXP string = STRING_ELT(strings, k);
  return {CHAR(string), static_cast<std::size_t>(LENGTH(string))};
}

inline Text raw_text(SEXP raw) {
  return {reinterpret_cast<const char*>(RAW(raw)), static_cast<std::size_t>(XLENGTH(raw))};
}

inline SEXP utf8_string(Text text) { return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8); }

// What `part` takes from each string. They are marked as UTF-8 here, and made valid in R.
template <typename Part>
Rcpp::CharacterVector utf8_strings(const mentions::Dictionary& dictionary, Part part) {
  Rcpp::CharacterVector result(dictionary.size());
  for (int code = 0; code < dictionary.size(); ++code)
    SET_STRING_ELT(result, code, utf8_string(part(dictionary[code])));
  return result;
}

inline Rcpp::CharacterVector utf8_strings(const mentions::Dictionary& dictionary) {
  return utf8_strings(dictionary, [](Text text) { return text; });
}

}  // namespace cuiselect
