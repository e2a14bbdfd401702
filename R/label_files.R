# Label files as people save them. Every cell is read as text, so that no id is altered.

#' @param wanted Character vector: the names of the columns needed, which tell the header from a title above it.
#' @return A data frame of character columns.
#' @noRd
read_label_file <- function(path, wanted, encoding, call) {
  if (!utils::file_test("-f", path)) {
    cli::cli_abort("Cannot find the label file {.file {path}}.", call = call)
  }
  data.table::fread(file = path, colClasses = "character", data.table = FALSE)
}

parse_covariate <- function(text, name, doc, call) {
  utils::type.convert(text, as.is = TRUE)
}
