# Objects that users save with saveRDS(). Every field is read through `$`, which brings an older object up to date
# and refuses a newer one, so no function can forget to.

# Raise it only together with a migration.
format_version <- 2L

#' Build a result that users may save
#' @param fields A named list.
#' @param class Character vector of classes.
#' @noRd
new_result <- function(fields, class) {
  structure(c(fields, list(format_version = format_version)), class = class)
}

#' @rawNamespace S3method("$", cui_comparison, saved_field)
#' @rawNamespace S3method("$", cui_dictionary, saved_field)
#' @rawNamespace S3method("$", cui_matches, saved_field)
#' @rawNamespace S3method("$", cui_performance, saved_field)
#' @rawNamespace S3method("$", cui_predictor, saved_field)
#' @rawNamespace S3method("$", cui_resamples, saved_field)
#' @rawNamespace S3method("$", cui_selection, saved_field)
#' @rawNamespace S3method("$", cui_split, saved_field)
#' @rawNamespace S3method("$", cui_study, saved_field)
#' @rawNamespace S3method("$", cui_triggers, saved_field)
#' @rawNamespace S3method("$", cv_enet, saved_field)
#' @rawNamespace S3method("$", enet, saved_field)
#' @rawNamespace S3method("$", summary.cui_data, saved_field)
#' @rawNamespace S3method("$", summary.cui_study, saved_field)
#' @noRd
saved_field <- function(x, name) {
  .subset2(as_current(x), name, exact = FALSE)
}

as_current <- function(x) {
  version <- .subset2(x, "format_version") %||% format_version
  if (version == format_version) {
    return(x)
  }
  if (version > format_version) {
    cli::cli_abort(c(
      "This {class(x)[1]} was saved by a newer cuiselect: its format is version {version}, and this release reads up to
       version {format_version}.",
      i = "Update cuiselect to open it."
    ), call = NULL)
  }
  fields <- from_format_1(unclass(x), class(x)[1])
  fields$format_version <- format_version
  structure(fields, class = class(x))
}

#' The migration from version 1. A field that is not set here is `NULL` in an old object, which means "none".
#' @param x The object's fields.
#' @param class String.
#' @noRd
from_format_1 <- function(x, class) {
  if (class == "cui_data") {
    rows <- list(y = x$y, group = x$group_ids[x$group], covariates = x$covariates)
    x[c("y", "group", "group_ids", "covariates")] <- NULL
    x$rows <- new_table(rows, nrow(x$counts))
    x[c("omit", "copies")] <- list(c("other_person", "hypothetical"), "link")
    x$flags <- if (!all(is.na(x$concepts$semtypes))) "negated" else character()
  } else if (class == "cui_split") {
    x$members <- lapply(x[c("train", "test")], function(side) rownames(.subset2(side, "counts")))
    x$settings <- split_settings_1(x$settings, lengths(x$members))
  } else if (class == "cui_study") {
    x$settings$split <- split_settings_1(x$settings$split, x$cohort$rows[1:2])
    x$settings$flags <- if (nrow(x$semtypes) > 0) "negated"
    x$settings$umls <- nrow(x$semtypes) > 0
    # At worst, four patients have all the repeated rows.
    rows <- x$cohort$rows[3]
    x$documents <- c(all = rows, largest_patients = rows - (x$cohort$groups[3] %||% rows) + 4)
  }
  x
}

# Version 1 drew only random splits, but users could replace their sides.
split_settings_1 <- function(settings, sizes) {
  is_as_drawn <- isTRUE(abs(sizes[[1]] / sum(sizes) - settings$prop) < 0.02)
  if (is_as_drawn) c(list(kind = "random"), settings) else list(kind = "given")
}
