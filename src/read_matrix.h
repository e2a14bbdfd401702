#pragma once

#include <Rcpp.h>

#include "core/matrix.h"

namespace cuiselect {

// Borrows the data of a dgCMatrix or a double matrix.
inline Matrix read_matrix(SEXP x) {
  if (Rf_isMatrix(x)) return {Rf_nrows(x), Rf_ncols(x), REAL(x), nullptr, nullptr};
  const auto slot = [&](const char* name) { return R_do_slot(x, Rf_install(name)); };
  return {INTEGER(slot("Dim"))[0], INTEGER(slot("Dim"))[1], REAL(slot("x")), INTEGER(slot("p")), INTEGER(slot("i"))};
}

}  // namespace cuiselect
