# From any table of mentions to a sparse matrix of counts. The work is on integer codes; text is touched only
# once for each distinct value.

#' Check the batches of mentions, and code each
#' @param mentions A data frame, a list of them, or a document-by-term matrix.
#' @param omit Character vector: the flags whose mentions are not to count.
#' @return A list of the results of `code_mentions()`.
#' @noRd
code_batches <- function(mentions, omit = NULL, call = caller_env()) {
  if (is.matrix(mentions) || methods::is(mentions, "Matrix")) {
    mentions <- matrix_mentions(mentions, call)
  }
  batches <- if (is.data.frame(mentions)) list(mentions) else mentions
  check_value(
    mentions, is.list(batches) && length(batches) > 0 && all(vapply(batches, is.data.frame, NA)),
    "a data frame, a list of them, or a matrix", "Read MetaMap's files with {.fn read_mmi}.", call = call
  )
  batches <- lapply(unname(batches), code_mentions, omit, call)
  documents <- lapply(batches, `[[`, "documents")
  all_documents <- unlist(documents)
  repeated <- repeated_values(all_documents)
  if (length(repeated) > 0) {
    holders <- as.character(which(vapply(documents, is.element, NA, el = repeated[1])))
    cli::cli_abort(c(
      "{length(repeated)} document{?s} {?is/are} in more than one batch of {.arg mentions}: {some_cells(repeated)}.",
      i = paste0("The first is in batches ", toString(holders), ". Keep one copy, or join its parts with {.fn rbind}.")
    ), call = call)
  }
  batches
}

#' @return A list: `table`; `doc` and `cui` (results of `id_codes()`); `negated` and `count` (columns or `NULL`; a
#'   mention that is omitted counts 0); `documents`, the distinct ids that occur; and the `flags` that it has.
#' @noRd
code_mentions <- function(table, omit, call) {
  absent <- setdiff(c("doc_id", "cui"), names(table))
  if (length(absent) > 0) {
    cli::cli_abort(c(
      "{.arg mentions} lacks the column{?s} {.field {absent}}.",
      i = "Its columns are {some_cells(names(table), 12)}. Rename those that hold the document's id and the concept."
    ), call = call)
  }
  doc <- id_codes(table[["doc_id"]], "doc_id", call)
  sizes <- tabulate(doc$codes, length(doc$ids))
  if (sum(sizes[!is.na(doc$ids)]) < nrow(table)) {
    blank <- is.na(doc$ids[doc$codes])
    cli::cli_abort(paste0(
      "{.arg mentions} has {sum(blank)} row{?s} with no {.field doc_id}, first row ", which.max(blank), "."
    ), call = call)
  }
  flags <- lapply(rlang::set_names(mention_flags), function(name) as_flag(table[[name]], name, call))
  count <- as_count(table[["count"]], call)
  omitted <- unlist(lapply(drop_nulls(flags[omit]), which), use.names = FALSE)
  if (length(omitted) > 0) {
    count <- replace(count %||% rep(1L, nrow(table)), omitted, 0L)
  }
  list(
    table = table, doc = doc, cui = id_codes(table[["cui"]], "cui", call), documents = unique(doc$ids[sizes > 0]),
    negated = flags$negated, count = count, flags = names(Filter(function(flag) any(flag, na.rm = TRUE), flags))
  )
}

matrix_mentions <- function(x, call) {
  if (is.null(rownames(x)) || is.null(colnames(x))) {
    cli::cli_abort(c(
      "A matrix of {.arg mentions} needs the documents' ids as row names, and the terms as column names.",
      i = "Rows are joined to labels by id, never by position."
    ), call = call)
  }
  ids <- as_id(rownames(x), "row names", call)
  if (anyNA(ids) || anyDuplicated(ids)) {
    wrong <- unique(ids[is.na(ids) | duplicated(ids)])
    cli::cli_abort("The row names of {.arg mentions} must be distinct ids; see {some_cells(wrong)}.", call = call)
  }
  x <- as_sparse(as_number_matrix(x, "mentions", call))
  if (any(x@x < 0)) {
    cli::cli_abort("A matrix of {.arg mentions} must hold counts, none below 0.", call = call)
  }
  empty <- which(row_sizes(x) == 0)
  list2DF(list(
    doc_id = new_factor(c(x@i + 1L, empty), ids),
    cui = new_factor(c(rep.int(seq_len(ncol(x)), diff(x@p)), rep(NA, length(empty))), column_names(x)),
    count = c(x@x, numeric(length(empty)))
  ))
}

as_count <- function(x, call) {
  if (length(x) == 0) {
    return(NULL)
  }
  if (inherits(x, "integer64")) {
    x <- as.numeric(as_id(x, "count", call))
  }
  if (!is.numeric(x) || min(check_finite(x, function(i) paste("row", i), arg = "count", call = call)) < 0) {
    cli::cli_abort("Column {.field count} of {.arg mentions} must hold numbers, none below 0.", call = call)
  }
  x
}

#' Count one batch
#' @param batch The result of `code_mentions()`.
#' @param row_of Integer vector: the row for each of `batch$doc$ids`, or `NA`.
#' @param ids Character vector: the rows' names.
#' @return A list: `counts` and `concepts`, as in a `cui_data`. Terms that no row has are left out.
#' @noRd
count_batch <- function(batch, row_of, ids, negation) {
  cuis <- unique(batch$cui$ids[!is.na(batch$cui$ids)])
  cui_of <- match(batch$cui$ids, cuis)
  concepts <- describe_cuis(batch, cuis, cui_of)
  if (negation == "separate") {
    concepts <- Map(c, concepts, negated_concepts(concepts))
  }
  sorted <- order(concepts$term, method = "radix")
  column <- order(sorted)
  when_negated <- switch(negation, drop = NA_integer_, ignore = cui_of, separate = cui_of + length(cuis))
  cells <- cpp_count_mentions(
    list(doc = batch$doc$codes, cui = batch$cui$codes, negated = batch$negated, count = batch$count),
    row_of, cbind(column[cui_of], column[rep_len(when_negated, length(cui_of))]), length(ids), length(column)
  )
  used <- diff(cells$p) > 0
  cells$p <- cells$p[c(TRUE, used)]
  concepts <- list2DF(lapply(concepts, `[`, sorted[used]))
  list(counts = cells_as_matrix(cells, ids, concepts$term), concepts = concepts)
}

negated_concepts <- function(concepts) {
  concepts$term <- negated_term(concepts$cui)
  concepts$name <- negated_name(concepts$name)
  taken <- intersect(concepts$term, concepts$cui)
  if (length(taken) > 0) {
    cli::cli_abort("{some_of(taken)} would name both a concept and another's negation. Rename it.", call = NULL)
  }
  concepts
}

# The name of the column of a concept's negated mentions.
negated_term <- function(cui) {
  sprintf("%s_negated", cui)
}

# Its inverse, for names that the user typed. A `cui_data` has each column's CUI in `concepts`.
term_cui <- function(term) {
  sub("_negated$", "", term)
}

negated_name <- function(name) {
  sprintf("%s (negated)", name)
}

cells_as_matrix <- function(cells, ids, terms) {
  methods::new("dgCMatrix", i = cells$i, p = cells$p, x = cells$x, Dim = c(length(ids), length(terms)),
               Dimnames = list(ids, terms))
}

#' Each CUI's first name, or the CUI if it has none, and all the types that it is ever given
#' @param cui_of Integer vector: the place in `cuis` of each of `batch$cui$ids`.
#' @noRd
describe_cuis <- function(batch, cuis, cui_of) {
  pairs <- function(column) {
    value <- batch$table[[column]]
    if (is.null(value)) {
      return(list(cui = integer(), value = character()))
    }
    if (is.list(value)) {
      value <- vapply(value, paste, "", collapse = ";")
    }
    codes <- if (is.factor(value)) value else match(value, unique(value))
    rows <- cpp_changed_pairs(batch$cui$codes, codes, length(cui_of))
    text <- as.character(value[rows])
    cui <- cui_of[.subset(batch$cui$codes, rows)]
    known <- !is.na(text) & nzchar(text) & !is.na(cui)
    list(cui = cui[known], value = text[known])
  }
  names <- pairs("name")
  types <- pairs("semtypes")
  list(
    term = cuis, cui = cuis, name = data.table::fcoalesce(names$value[match(seq_along(cuis), names$cui)], cuis),
    semtypes = pool_semtypes(standard_semtypes(types$value), types$cui, length(cuis))
  )
}

#' @param semtypes Character vector of standard lists of types.
#' @param owner Integer vector: the concept, from 1 to `size`, that each belongs to.
#' @noRd
pool_semtypes <- function(semtypes, owner, size) {
  owner <- owner[!is.na(semtypes)]
  semtypes <- semtypes[!is.na(semtypes)]
  pooled <- semtypes[match(seq_len(size), owner)]
  varied <- owner %in% owner[semtypes != pooled[owner]]
  joined <- vapply(split(semtypes[varied], owner[varied]), function(types) paste(unique(types), collapse = ","), "")
  replace(pooled, as.integer(names(joined)), standard_semtypes(joined))
}

#' Add up matrices of counts, matching rows and columns by name
#' @param parts A list of lists, each with `counts` and `concepts`.
#' @param ids Character vector: the rows of the sum.
#' @noRd
add_counts <- function(parts, ids) {
  gather <- function(take) unlist(lapply(parts, take), use.names = FALSE)
  described <- lapply(rlang::set_names(names(parts[[1]]$concepts)), function(column) {
    gather(function(part) part$concepts[[column]])
  })
  terms <- sort(unique(described$term), method = "radix")
  named_first <- order(described$name == described$cui)
  concepts <- list2DF(lapply(described, `[`, named_first[match(terms, described$term[named_first])]))
  concepts$semtypes <- pool_semtypes(described$semtypes, match(described$term, terms), length(terms))
  entries <- list(
    doc = gather(function(part) match(rownames(part$counts), ids)[part$counts@i + 1L]),
    cui = gather(function(part) rep.int(match(part$concepts$term, terms), diff(part$counts@p))),
    negated = NULL, count = gather(function(part) part$counts@x)
  )
  columns <- seq_along(terms)
  cells <- cpp_count_mentions(entries, seq_along(ids), cbind(columns, columns), length(ids), length(terms))
  list(counts = cells_as_matrix(cells, ids, terms), concepts = concepts)
}
