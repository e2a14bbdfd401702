# The kinds of source that a dictionary is read from. Each adds to `terms`, from cpp_new_terms(), and gives its name.

add_source <- function(terms, source, options, call) {
  if (is.data.frame(source)) {
    add_term_rows(terms, source, function(row) sprintf("Row %d of `source`", row), call)
    return("the analyst's own terms")
  }
  check_value(source, checkmate::test_string(source), "a path or a data frame", call = call)
  check_not_text(source, call = call)
  path <- enc2native(path.expand(trim_path(source)))
  if (!file.exists(path)) {
    cli::cli_abort("{.arg source} names what does not exist: {some_absent_files(path)}.", call = call)
  }
  name <- fold_case(basename(path))
  if (dir.exists(path) || grepl("^m[rg](conso|sty)\\.rrf", name)) {
    add_rrf(terms, if (dir.exists(path)) path else dirname(path), options, call)
  } else if (grepl("\\.obo(\\.txt)?(\\.gz)?$", name)) {
    add_obo(terms, path, options$scopes, call)
  } else if (grepl("\\.(owl|json|xml|zip|nlm|rds)(\\.gz)?$", name)) {
    cli::cli_abort(c(
      "{.file {path}} is not a UMLS or MedGen folder, an OBO file or a table.",
      i = "Unzip an archive, download an ontology's OBO edition, and open a saved dictionary with {.fn readRDS}."
    ), call = call)
  } else {
    add_rows <- function(rows) {
      place <- function(row) sprintf("Line %.0f of %s", attr(rows, "lines")[row], some_files(path))
      add_term_rows(terms, rows, place, call)
    }
    read_table(
      path, c("cui", "term"), options$encoding, add_rows, ragged = TRUE, what = "dictionary", as_written = "term",
      call = call
    )
    valid_text(basename(path))
  }
}

#' @param place Function from a row's number to where it is, for a message.
#' @noRd
add_term_rows <- function(terms, table, place, call) {
  column <- function(name, required = FALSE) {
    if (!required && !name %in% fold_name(names(table))) {
      return(rep(NA_character_, nrow(table)))
    }
    values <- table[[find_column(name, names(table), call, "source")]]
    as_id(if (is.list(values)) vapply(values, paste, "", collapse = ";") else values, name, call)
  }
  rows <- list(
    cui = column("cui", TRUE), term = column("term", TRUE), name = column("name"), semtypes = column("semtypes")
  )
  bad <- which(is.na(rows$cui) != is.na(rows$term) | !validUTF8(rows$term))[1]
  if (!is.na(bad)) {
    cause <- c("has no cui", "has no term", "is not UTF-8 text")[is.na(c(rows$cui[bad], rows$term[bad], NA))][1]
    cli::cli_abort("{place(bad)} {cause}. Correct it, or remove it.", call = call)
  }
  listed <- grep("|", rows$term, fixed = TRUE)[1]
  if (!is.na(listed)) {
    cli::cli_abort("{place(listed)} has several terms joined by |. Give each term its own row.", call = call)
  }
  preferred <- plain_whole_numbers(column("preferred"))
  flags <- per_distinct(preferred, word_flags)
  unclear <- which(is.na(flags) & !is.na(preferred))
  if (length(unclear) > 0) {
    if (any(fold_case(preferred) %in% c("0", "1", "true", "false"))) {
      cli::cli_abort(
        "{place(unclear[1])} has no flag in {.field preferred}, as other rows do. Write 1 or 0.", call = call
      )
    }
    rows$name <- preferred
    flags <- fold_case(preferred) == fold_case(rows$term)
  }
  filled <- !is.na(rows$cui)
  rows <- lapply(rows, function(values) valid_text(data.table::fcoalesce(values[filled], "")))
  cpp_add_table(terms, c(rows, list(preferred = flags[filled] %in% TRUE)))
}

add_rrf <- function(terms, folder, options, call) {
  files <- list.files(c(folder, file.path(folder, "META")), full.names = TRUE)
  names <- rrf_parts(files, "CONSO", folder, call)
  types <- rrf_parts(files, "STY", folder, call)
  job <- new_job(1, "Reading the terms")
  found <- cpp_add_rrf_names(terms, names, sum(file.size(names)), options, job)
  refuse_source(found$bad, names, call)
  for (arg in c("languages", "vocabularies")) {
    unknown <- if (length(found[[arg]]) > 0) setdiff(options[[arg]], found[[arg]])
    if (length(unknown) > 0) {
      cli::cli_abort(c(
        "{.arg {arg}} has {some_of(unknown)}, which {some_files(names[1])} lacks.",
        i = "It has {some_of(found[[arg]], 30)}."
      ), call = call)
    }
  }
  refuse_source(cpp_add_rrf_types(terms, types, sum(file.size(types)), job), types, call)
  if (startsWith(fold_case(basename(names[1])), "mg")) {
    return("MedGen")
  }
  release <- regmatches(normalizePath(folder), regexpr("20[0-9]{2}A[AB]", normalizePath(folder)))
  paste(
    c("UMLS", release, if (length(options$vocabularies) > 0) paste("from", toString(options$vocabularies))),
    collapse = " "
  )
}

#' One RRF file, or its parts in order. Where it is both plain and gzipped, the plain one.
#' @param kind String: `"CONSO"` or `"STY"`.
#' @noRd
rrf_parts <- function(files, kind, folder, call) {
  pattern <- sprintf("^m[rg]%s\\.rrf(\\.([a-z]{2}))??(\\.gz)?$", fold_case(kind))
  files <- files[grepl(pattern, fold_case(basename(files)), perl = TRUE)]
  name <- fold_case(basename(files))
  if (length(unique(paste(dirname(files), substr(name, 1, 2)))) != 1) {
    cli::cli_abort(c(
      "{.file {folder}} must hold one MR{kind}.RRF or MG{kind}.RRF; it has {length(files)}.",
      i = "Give UMLS's META folder or MedGen's folder. Unzip a full release's {.file .nlm} files first."
    ), call = call)
  }
  part <- sub(pattern, "\\2", name, perl = TRUE)
  ranked <- order(part, name, method = "radix")
  ranked <- ranked[!duplicated(part[ranked])]
  if (!nzchar(part[ranked[1]])) {
    return(files[ranked[1]])
  }
  absent <- setdiff(paste0("a", letters)[seq_along(ranked)], part)
  if (length(absent) > 0) {
    cli::cli_abort("{.file {folder}} lacks the part {.file {absent[1]}} of MR{kind}.RRF.", call = call)
  }
  files[ranked]
}

add_obo <- function(terms, path, scopes, call) {
  job <- new_job(1, "Reading the terms")
  found <- cpp_add_obo(terms, path, file.size(path), scopes, job)
  refuse_source(found$bad, path, call)
  paste0(valid_text(basename(path)), if (nzchar(found$version)) paste(", version", found$version))
}

#' @param bad `NULL`, or what the C++ reader found wrong in one of `paths`.
#' @noRd
refuse_source <- function(bad, paths, call) {
  if (is.null(bad)) {
    return(invisible())
  }
  cause <- if (nzchar(bad$problem)) file_problems[[bad$problem]] else "Line {format_count(bad$line)} {bad$cause}."
  cli::cli_abort(c(
    "Cannot read {some_files(paths[bad$file])}.", x = cause,
    i = "Use the file as it was published. If it is cut off, or a later part is missing, download it again."
  ), call = call)
}
