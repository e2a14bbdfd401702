// Building a dictionary, and reading its packed fields. R/tag-dictionary.R describes them.
#include <algorithm>
#include <cstring>

#include "core/tagger/index.h"
#include "core/tagger/sources.h"
#include "file_problem.h"
#include "job.h"
#include "r_vectors.h"
#include "tagger_input.h"

namespace {

using namespace cuiselect;
using namespace cuiselect::tagger;
using Collector = Rcpp::XPtr<TermCollector>;
using Strings = std::vector<std::string>;
using Rcpp::_;

Names as_names(const Strings& values) { return {values.begin(), values.end()}; }

// Frees `values`, so that no more than one large array is held twice.
template <int Type, typename Values>
Rcpp::Vector<Type> move_to_r(Values& values) {
  const std::size_t bytes = values.size() * sizeof values[0];
  Rcpp::Vector<Type> result = allocate<Type>(bytes / sizeof(typename Rcpp::traits::storage_type<Type>::type));
  if (bytes > 0) std::memcpy(result.begin(), values.data(), bytes);
  Values().swap(values);
  return result;
}

// Gives NULL, or what is wrong with the source.
SEXP read_source(const Rcpp::List& job, double bytes, const std::function<void(Tasks&)>& read) {
  try {
    run_job(job, [&](Tasks& tasks) {
      tasks.expect(static_cast<std::size_t>(bytes));
      read(tasks);
    });
  } catch (const BadSource& bad) {
    return Rcpp::List::create(_["cause"] = bad.cause, _["problem"] = problem_name(bad.problem),
                              _["file"] = static_cast<double>(bad.file + 1), _["line"] = static_cast<double>(bad.line));
  }
  return R_NilValue;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP cpp_new_terms() { return Collector(new TermCollector()); }

// [[Rcpp::export(rng = false)]]
void cpp_next_source(SEXP terms) { Collector(terms)->next_source(); }

// `table` has the columns cui, term, preferred, name and semtypes, with no missing value.
// [[Rcpp::export(rng = false)]]
void cpp_add_table(SEXP terms, const Rcpp::List& table) {
  constexpr R_xlen_t kRowsPerCheck = 100000;
  TermCollector& collector = *Collector(terms);
  const Rcpp::CharacterVector cui = table["cui"];
  const Rcpp::CharacterVector term = table["term"];
  const Rcpp::LogicalVector preferred = table["preferred"];
  const Rcpp::CharacterVector name = table["name"];
  const Rcpp::CharacterVector semtypes = table["semtypes"];
  for (R_xlen_t k = 0; k < cui.size(); ++k) {
    if (k % kRowsPerCheck == 0) Rcpp::checkUserInterrupt();
    const int code = collector.concept_of(text_at(cui, k));
    collector.add_term(code, text_at(term, k), preferred[k] != 0);
    collector.offer_name(code, text_at(term, k), preferred[k]);
    if (!text_at(name, k).empty()) collector.offer_name(code, text_at(name, k), 2);
    collector.add_type(code, text_at(semtypes, k));
  }
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_add_rrf_names(SEXP terms, const std::vector<std::string>& parts, double bytes, const Rcpp::List& filter,
                             const Rcpp::List& job) {
  TermCollector& collector = *Collector(terms);
  const RrfFilter wanted{as_names(filter["languages"]), as_names(filter["vocabularies"]), as_names(filter["suppress"])};
  RrfValues seen;
  const Rcpp::RObject bad =
      read_source(job, bytes, [&](Tasks& tasks) { seen = read_rrf_names(parts, wanted, collector, tasks); });
  return Rcpp::List::create(_["bad"] = bad, _["languages"] = Strings(seen.languages.begin(), seen.languages.end()),
                            _["vocabularies"] = Strings(seen.sources.begin(), seen.sources.end()));
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_add_rrf_types(SEXP terms, const std::vector<std::string>& parts, double bytes, const Rcpp::List& job) {
  TermCollector& collector = *Collector(terms);
  return read_source(job, bytes, [&](Tasks& tasks) { read_rrf_types(parts, collector, tasks); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_add_obo(SEXP terms, const std::string& path, double bytes, const std::vector<std::string>& scopes,
                       const Rcpp::List& job) {
  TermCollector& collector = *Collector(terms);
  std::string version;
  const Rcpp::RObject bad =
      read_source(job, bytes, [&](Tasks& tasks) { version = read_obo(path, as_names(scopes), collector, tasks); });
  return Rcpp::List::create(_["bad"] = bad, _["version"] = Rcpp::String(version, CE_UTF8));
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_term_types(SEXP terms) { return utf8_strings(Collector(terms)->types()); }

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pack_terms(SEXP terms, const std::vector<bool>& wanted_types, const Rcpp::List& job) {
  TermCollector& collector = *Collector(terms);
  PackedTerms packed;
  run_job(job, [&](Tasks&) { packed = collector.pack(wanted_types); });
  return Rcpp::List::create(_["concepts"] = move_to_r<RAWSXP>(packed.concepts),
                            _["concept_starts"] = move_to_r<REALSXP>(packed.concept_starts),
                            _["concept_types"] = move_to_r<INTSXP>(packed.concept_types),
                            _["terms"] = move_to_r<RAWSXP>(packed.terms),
                            _["term_concepts"] = move_to_r<INTSXP>(packed.term_concepts),
                            _["term_ranks"] = move_to_r<RAWSXP>(packed.term_ranks));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_index_terms(const Rcpp::List& packed, const Rcpp::List& words, const Rcpp::List& job) {
  const Lexicon lexicon = read_lexicon(words);
  const Text terms = raw_text(packed["terms"]);
  const Rcpp::IntegerVector concepts = packed["term_concepts"];
  const Rcpp::RawVector ranks = packed["term_ranks"];
  const View<int> codes{concepts.begin(), static_cast<std::size_t>(concepts.size())};
  const View<std::uint8_t> places{ranks.begin(), codes.size};
  IndexArrays index;
  run_job(job, [&](Tasks& tasks) { index = build_index(terms, codes, places, lexicon, tasks); });
  return Rcpp::List::create(_["entries"] = move_to_r<RAWSXP>(index.entries),
                            _["buckets"] = move_to_r<RAWSXP>(index.buckets),
                            _["filter"] = move_to_r<RAWSXP>(index.filter), _["words"] = move_to_r<RAWSXP>(index.words));
}

// The ids and names of the concepts with `codes`, from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_concepts(const Rcpp::List& packed, const Rcpp::IntegerVector& codes) {
  const Text lines = raw_text(packed["concepts"]);
  const Rcpp::NumericVector starts = packed["concept_starts"];
  const Rcpp::CharacterVector cui(codes.size());
  const Rcpp::CharacterVector name(codes.size());
  for (R_xlen_t k = 0; k < codes.size(); ++k) {
    Text line = lines.substr(static_cast<std::size_t>(starts.at(codes[k])));
    SET_STRING_ELT(cui, k, utf8_string(take_until(line, '\t')));
    SET_STRING_ELT(name, k, utf8_string(take_until(line, '\n')));
  }
  return Rcpp::List::create(_["cui"] = cui, _["name"] = name);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_concept_codes(const Rcpp::List& packed, const Rcpp::CharacterVector& ids) {
  const Text lines = raw_text(packed["concepts"]);
  const Rcpp::NumericVector starts = packed["concept_starts"];
  const auto id_at = [&](double start) {
    Text line = lines.substr(static_cast<std::size_t>(start));
    return take_until(line, '\t');
  };
  Rcpp::IntegerVector codes(ids.size(), NA_INTEGER);
  for (R_xlen_t k = 0; k < ids.size(); ++k) {
    const Text id = text_at(ids, k);
    const auto* found =
        std::partition_point(starts.begin(), starts.end() - 1, [&](double at) { return id_at(at) < id; });
    if (found != starts.end() - 1 && id_at(*found) == id) codes[k] = static_cast<int>(found - starts.begin());
  }
  return codes;
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_terms(const Rcpp::List& packed) {
  Text lines = raw_text(packed["terms"]);
  Rcpp::CharacterVector terms(Rf_xlength(packed["term_concepts"]));
  for (R_xlen_t k = 0; k < terms.size(); ++k) SET_STRING_ELT(terms, k, utf8_string(take_until(lines, '\n')));
  return terms;
}
