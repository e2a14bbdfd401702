# A dictionary whose ids are the names given; a term with no name is its own id.
terms_of <- function(...) {
  terms <- c(...)
  read_dictionary(data.frame(cui = ifelse(rlang::have_name(terms), names(terms), terms), term = unname(terms)))
}

# For each text, its concepts in order, each with a letter for each flag: "fever:n cough".
tags_of <- function(texts, dictionary, ...) {
  found <- find_concepts(stats::setNames(texts, seq_along(texts)), dictionary, spans = TRUE, ...)
  found <- found[!is.na(found$cui), ]
  letters <- Map(ifelse, found[mention_flags], c("n", "o", "y", "h"), "")
  tags <- sub(":$", "", paste0(found$cui, ":", do.call(paste0, letters), recycle0 = TRUE))
  unname(vapply(split(tags, factor(found$doc_id, seq_along(texts))), paste, "", collapse = " "))
}

# The arguments after `dictionary` are texts and their tags, in turn.
expect_tags <- function(dictionary, ...) {
  cases <- matrix(c(...), 2)
  found <- stats::setNames(tags_of(cases[1, ], dictionary), cases[1, ])
  testthat::expect_identical(found, stats::setNames(cases[2, ], cases[1, ]))
}

conso_rows <- function(cui, term, language = "ENG", status = "P|L1|PF|S1|Y", source = "MSH", suppress = "N") {
  sprintf("%s|%s|%s|A1||||%s|PT|1|%s|0|%s|256|", cui, language, status, source, term, suppress)
}

# A folder with a file for each argument, whose value is its lines or its bytes.
local_files <- function(..., frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  files <- list(...)
  for (name in names(files)) {
    dir.create(dirname(file.path(folder, name)), showWarnings = FALSE)
    bytes <- if (is.raw(files[[name]])) files[[name]] else charToRaw(
      enc2utf8(paste0(files[[name]], "\n", collapse = ""))
    )
    connection <- (if (endsWith(name, ".gz")) gzfile else file)(file.path(folder, name), "wb")
    writeBin(bytes, connection)
    close(connection)
  }
  folder
}
