// Batches of mentions to the columns of one table; R/read-mentions.R describes a batch.
#include <Rcpp.h>

#include "core/mentions/pool.h"
#include "job.h"
#include "r_vectors.h"

namespace {

using namespace cuiselect::mentions;
using cuiselect::column_of;

std::vector<int> from_zero(const Rcpp::IntegerVector& codes) {
  std::vector<int> result(codes.begin(), codes.end());
  for (int& code : result) code = code == NA_INTEGER ? -1 : code - 1;
  return result;
}

template <typename Code>
Rcpp::IntegerVector factor_column(const std::vector<Row>& rows, const Rcpp::RObject& levels, Code code) {
  Rcpp::IntegerVector result = column_of<INTSXP>(rows, code);
  result.attr("levels") = levels;
  result.attr("class") = "factor";
  return result;
}

Rcpp::IntegerVector entry_column(const std::vector<Row>& rows, const Rcpp::IntegerVector& factor) {
  const int* codes = factor.begin();
  return factor_column(rows, factor.attr("levels"),
                       [&](const Row& row) { return row.entry == kNoEntry ? NA_INTEGER : codes[row.entry]; });
}

}  // namespace

// Each of `batches` holds `rows`, and the place among `documents`, `entries` and `triggers` of each of its codes.
// `entries` is a list of the factors cui, name and semtypes. With NULL `triggers` that column is left out.
// `flags` gives the place, from 1, of each Flag wanted, and is named by their columns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pool_batches(const Rcpp::List& batches, const Rcpp::CharacterVector& documents,
                            const Rcpp::List& entries, const Rcpp::RObject& triggers, const Rcpp::IntegerVector& flags,
                            const Rcpp::List& job) {
  std::vector<Batch> inputs;
  for (const Rcpp::List batch : batches) {
    SEXP matrix = batch["rows"];
    if (Rf_nrows(matrix) != kRowFields) Rcpp::stop("Internal error: a batch's rows have the wrong number of fields.");
    inputs.push_back({INTEGER(matrix), static_cast<std::size_t>(Rf_ncols(matrix)), from_zero(batch["documents"]),
                      from_zero(batch["entries"]), from_zero(batch["triggers"])});
  }
  const std::vector<int> cuis = from_zero(entries["cui"]);
  const std::size_t count = documents.size();
  std::vector<Row> rows;
  cuiselect::run_job(job, [&](cuiselect::Tasks& tasks) { rows = pool_rows(inputs, count, cuis, tasks); });

  Rcpp::List table;
  table["doc_id"] = factor_column(rows, SEXP(documents), [](const Row& row) { return row.document + 1; });
  for (const char* name : {"cui", "name", "semtypes"}) table[name] = entry_column(rows, entries[name]);
  if (!triggers.isNULL()) {
    table["trigger"] = factor_column(
        rows, triggers, [](const Row& row) { return row.entry == kNoEntry ? NA_INTEGER : row.trigger + 1; });
  }
  const std::vector<std::string> names = flags.names();
  for (R_xlen_t i = 0; i < flags.size(); ++i) {
    const auto flag = static_cast<Flag>(flags[i] - 1);
    table[names[i]] = column_of<LGLSXP>(rows, [flag](const Row& row) {
      return row.context[flag] == kUnknown ? NA_LOGICAL : static_cast<int>(row.context[flag] == kYes);
    });
  }
  table["count"] = column_of<INTSXP>(rows, [](const Row& row) { return row.count; });
  return table;
}
