#include "core/fingerprints.h"

#include <Rcpp.h>

#include <vector>

#include "core/clusters.h"
#include "read_matrix.h"

// `names` has a UTF-8 name for each column of `x`, or NA to leave it out.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fingerprints(SEXP x, const Rcpp::CharacterVector& names, bool by_value) {
  const cuiselect::Matrix matrix = cuiselect::read_matrix(x);
  std::vector<cuiselect::Fingerprint> rows(matrix.rows);
  for (int j = 0; j < matrix.columns; ++j) {
    SEXP name = STRING_ELT(names, j);
    if (name != NA_STRING) cuiselect::add_column(matrix, j, CHAR(name), by_value, rows);
  }
  Rcpp::NumericVector hash(matrix.rows);
  Rcpp::NumericVector bits(matrix.rows);
  Rcpp::IntegerVector cells(matrix.rows);
  for (int i = 0; i < matrix.rows; ++i) {
    hash[i] = rows[i].hash();
    bits[i] = rows[i].bits;
    cells[i] = rows[i].cells;
  }
  return Rcpp::List::create(Rcpp::Named("hash") = hash, Rcpp::Named("bits") = bits, Rcpp::Named("cells") = cells);
}

// Rows and clusters count from 0.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_link_rows(const Rcpp::List& links, int rows) {
  return cuiselect::link_rows(Rcpp::as<std::vector<std::vector<int>>>(links), rows);
}
