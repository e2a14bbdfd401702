// MMI files to a batch of mentions, which R/read-mentions.R describes.
#include <Rcpp.h>

#include <climits>
#include <cstring>

#include "core/mmi/corpus.h"
#include "encodings.h"
#include "file_problem.h"
#include "job.h"
#include "r_strings.h"
#include "r_vectors.h"

namespace {

using namespace cuiselect;
using namespace cuiselect::mmi;
using cuiselect::problem_name;

// An allocation by R that, if it fails, still runs our destructors.
SEXP allocate_rows(std::size_t count) {
  if (count > INT_MAX) Rcpp::stop("More than 2^31 rows of mentions. Read fewer files at once.");
  return Rcpp::unwindProtect([&] { return Rf_allocMatrix(INTSXP, mentions::kRowFields, static_cast<int>(count)); });
}

const char* problem_name(const Summary& summary) {
  switch (summary.problem) {
    case Problem::kNone:
      break;
    case Problem::kBadConcept:
      return "bad_concept";
    case Problem::kBadTriggers:
      return "bad_triggers";
    case Problem::kBadPositions:
      return "bad_positions";
    case Problem::kFragment:
      return "fragment";
    case Problem::kRunTogether:
      return "run_together";
    case Problem::kTooLong:
      return "too_long";
    case Problem::kTooManyLines:
      return "too_many_lines";
    case Problem::kNotText:
      return "not_text";
    case Problem::kFile:
      return problem_name(summary.file_problem);
  }
  return "";
}

Rcpp::List summary_columns(const std::vector<Summary>& summaries) {
  const auto column = [&](auto field) { return column_of<REALSXP>(summaries, field); };
  Rcpp::CharacterVector problems(summaries.size());
  for (R_xlen_t i = 0; i < problems.size(); ++i) problems[i] = problem_name(summaries[i]);
  using Rcpp::_;
  return Rcpp::List::create(_["records"] = column([](const Summary& s) { return s.records; }),
                            _["untyped"] = column([](const Summary& s) { return s.untyped; }),
                            _["acronyms"] = column([](const Summary& s) { return s.acronyms; }),
                            _["banners"] = column([](const Summary& s) { return s.banners; }),
                            _["errors"] = column([](const Summary& s) { return s.errors.count; }),
                            _["error_line"] = column([](const Summary& s) { return s.errors.first; }),
                            _["unknown"] = column([](const Summary& s) { return s.unknown.count; }),
                            _["unknown_line"] = column([](const Summary& s) { return s.unknown.first; }),
                            _["failed"] = column([](const Summary& s) { return s.failed(); }),
                            _["problem_line"] = column([](const Summary& s) { return s.problem_line; }),
                            _["problem"] = problems);
}

Rcpp::IntegerMatrix row_matrix(const std::vector<std::deque<Row>>& parts) {
  std::size_t count = 0;
  for (const auto& part : parts) count += part.size();
  Rcpp::IntegerMatrix matrix(allocate_rows(count));
  int* out = matrix.begin();
  for (const auto& part : parts) {
    for (const Row& row : part) {
      std::memcpy(out, &row, sizeof row);
      out += mentions::kRowFields;
    }
  }
  return matrix;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_mmi(const std::vector<std::string>& paths, const std::vector<double>& sizes,
                         const std::vector<std::string>& semtypes, bool triggers, const std::string& encoding,
                         const Rcpp::List& job) {
  std::vector<File> files(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) files[i] = {paths[i], static_cast<std::uint64_t>(sizes[i])};
  Errands errands;
  ReadOptions options;
  options.filter = {semtypes, triggers};
  options.new_decoder = decoders_for_workers(encoding, errands);

  Corpus corpus;
  run_job(job, errands, [&](Tasks& tasks) { corpus = read_corpus(files, options, tasks); });

  Rcpp::IntegerVector file(corpus.documents.size());
  for (int code = 0; code < file.size(); ++code) file[code] = split_document(corpus.documents[code]).file + 1;
  using Rcpp::_;
  return Rcpp::List::create(
      _["files"] = summary_columns(corpus.summaries), _["file"] = file,
      _["id"] = utf8_strings(corpus.documents, [](Text key) { return split_document(key).id; }),
      _["cui"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).cui; }),
      _["name"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).name; }),
      _["semtypes"] = utf8_strings(corpus.entries, [](Text key) { return split_entry(key).semtypes; }),
      _["trigger"] = utf8_strings(corpus.triggers), _["rows"] = row_matrix(corpus.rows));
}
