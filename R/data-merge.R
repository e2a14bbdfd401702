#' Pool concepts, and name them
#'
#' `merge_cuis()` adds the counts of synonyms, or of children, to those of one concept. It does not look at the outcome,
#' so it is safe before splitting. A fit remembers the map, and applies it to any new rows.
#'
#' `name_cuis()` gives names and semantic types to the concepts that lack them, such as the bare CUIs of another tool.
#'
#' @param data A [cui_data()], or a split of one.
#' @param map Which concepts go into which. Either a named list, whose names are the pooled concepts and whose elements
#'   are their members; or a data frame or table file with the columns `cui` and `into`, and optionally the `name` of
#'   `into`. A chain of children and parents goes into its top. A concept cannot go into two.
#' @param dictionary The result of [read_dictionary()].
#' @return `data`, with the same rows.
#' @examples
#' data <- cui_data(simulated_mentions, simulated_labels, id = "hadm_id", outcome = "attempt")
#' merged <- merge_cuis(data, list(C0029944 = "C4018909", Suicidality = c("C0438696", "C4554104")))
#' subset(tidy(merged), cui %in% c("C0029944", "Suicidality"))
#'
#' bare <- cui_data(data.frame(doc_id = 1, cui = "C0015967"))
#' tidy(name_cuis(bare, read_dictionary(data.frame(cui = "C0015967", term = "Fever"))))
#' @export
merge_cuis <- function(data, map) {
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  map <- as_merge_map(map)
  if (!any(map$cui %in% training_side(data)$concepts$cui)) {
    cli::cli_warn("No concept that {.arg map} would move is in the data.")
  }
  call <- rlang::current_env()
  over_sides(data, function(side) {
    side$merged <- top_concepts(c(names(side$merged), map$cui), c(unname(side$merged), map$into), call)
    part <- merge_columns(side$counts, side$concepts, side$merged)
    part$concepts <- with_names(part$concepts, map$into, map$name, rep(NA, nrow(map)), replace = TRUE)
    new_cui_data(part, row_table(side), side, side$notes)
  })
}

#' @rdname merge_cuis
#' @export
name_cuis <- function(data, dictionary) {
  check_class(data, c("cui_data", "cui_split"), "cui_data")
  check_class(dictionary, "cui_dictionary", "read_dictionary")
  known <- dictionary_concepts(dictionary, stats::na.omit(concept_codes(dictionary, training_side(data)$concepts$cui)))
  if (length(known$cui) == 0) {
    cli::cli_warn("The dictionary has none of the data's concepts.")
  }
  over_sides(data, function(side) {
    side$concepts <- with_names(side$concepts, known$cui, known$name, known$semtypes)
    side
  })
}

#' @param replace Flag: also where a concept has a name already?
#' @noRd
with_names <- function(concepts, cui, name, semtypes, replace = FALSE) {
  place <- match(concepts$cui, replace(cui, is.na(name), NA))
  is_bare <- concepts$name == concepts$cui | concepts$name == negated_name(concepts$cui)
  rows <- which(!is.na(place) & (replace | is_bare))
  is_negated <- concepts$term[rows] != concepts$cui[rows]
  concepts$name[rows] <- ifelse(is_negated, negated_name(name[place[rows]]), name[place[rows]])
  untyped <- which(!is.na(place) & concepts$semtypes %in% c(NA, ""))
  concepts$semtypes[untyped] <- semtypes[place[untyped]]
  concepts
}

#' @return A data frame: `cui`, `into` and `name`.
#' @noRd
as_merge_map <- function(map, call = caller_env()) {
  if (is.list(map) && !is.data.frame(map) && rlang::is_named(map)) {
    map <- data.frame(cui = unlist(map, use.names = FALSE), into = rep(names(map), lengths(map)))
  }
  map <- as_table(map, c("cui", "into"), "UTF-8", "map", call)
  column <- function(name) as_id(map[[find_column(name, names(map), call, "map")]], name, call)
  table <- data.frame(cui = column("cui"), into = column("into"))
  table$name <- if ("name" %in% fold_name(names(map))) column("name") else rep(NA_character_, nrow(table))
  blank <- which(is.na(table$cui) | is.na(table$into))
  if (length(blank) > 0) {
    cli::cli_abort("Row {blank[1]} of {.arg map} lacks its {.field cui} or its {.field into}.", call = call)
  }
  table
}

#' @return A character vector: the top of each concept's chain, named by the concepts that move.
#' @noRd
top_concepts <- function(cui, into, call) {
  moves <- cui != into
  cui <- cui[moves]
  into <- into[moves]
  # Each round doubles the length of chain that has been followed.
  for (round in 1:32) {
    above <- match(into, cui)
    if (all(is.na(above))) break
    into <- data.table::fcoalesce(into[above], into)
  }
  wrong <- unique(cui[into %in% cui | into != into[match(cui, cui)]])
  if (length(wrong) > 0) {
    cli::cli_abort(c(
      "{.arg map} puts {some_of(wrong)} into {if (any(into %in% cui)) 'a circle of concepts' else 'two concepts'}.",
      i = "Give each concept one parent."
    ), call = call)
  }
  rlang::set_names(into, cui)[sort(unique(cui), method = "radix")]
}

#' @param merged The result of `top_concepts()`.
#' @return A list: `counts` and `concepts`.
#' @noRd
merge_columns <- function(counts, concepts, merged) {
  into <- unname(merged[match(concepts$cui, names(merged))])
  moved <- which(!is.na(into))
  if (length(moved) == 0) {
    return(list(counts = counts, concepts = concepts))
  }
  is_negated <- concepts$term[moved] != concepts$cui[moved]
  concepts$cui[moved] <- concepts$name[moved] <- into[moved]
  concepts$term[moved] <- ifelse(is_negated, negated_term(into[moved]), into[moved])
  ids <- rownames(counts)
  rownames(counts) <- seq_len(nrow(counts))
  part <- add_counts(list(list(counts = counts, concepts = concepts)), rownames(counts))
  rownames(part$counts) <- ids
  part
}

#' @param merged The result of `top_concepts()`, or `NULL`.
#' @noRd
as_merged <- function(cui, merged) {
  data.table::fcoalesce(as.character(merged)[match(cui, names(merged))], cui)
}
