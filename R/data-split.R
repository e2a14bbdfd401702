#' Split into training and test rows
#'
#' Draws a split at random, or makes the one that you give as `test`, for validation in time, at another site or in
#' another cohort. No patient (see `group` in [cui_data()]) and no copied note is ever on both sides.
#'
#' In a random split, groups and copies stay whole. The training side has `round(prop * nrow(data))` rows, or close to
#' that where whole groups do not add up to it.
#'
#' In your own split, a patient on both sides is an error unless `overlap` says which rows to leave out. Test rows that
#' are copies of training rows are left out, with a message. The split records how many rows it left out, and a study's
#' report says so.
#'
#' @param data A [cui_data()].
#' @param prop Number between 0 and 1: the share of rows for training.
#' @param stratify Flag: give both sides about the same share of cases?
#' @param seed Whole number that fixes the random draws and leaves R's random stream as it was; `NULL` to draw from that
#'   stream.
#' @param test The test rows, in place of a random draw. One of:
#'   * an expression in the columns that `cui_data()` was told to `keep`, such as `site == "B"` or
#'     `admitted >= "2020-01-01"`;
#'   * a logical vector with a value for each row;
#'   * a second `cui_data`, in which case all of `data` is for training.
#' @param overlap String: what to do with a patient who has rows on both sides of your own split. `"error"` stops,
#'   `"drop_test"` leaves out their test rows, and `"drop_train"` their training rows (and those that test rows copy).
#' @return A `cui_split`, whose `$train` and `$test` are each a `cui_data` with all the concepts. `tidy()` gives a data
#'   frame with a row per side: `part`, `rows`, `cases`, `controls` and `groups`.
#' @examples
#' labels <- transform(simulated_labels, site = ifelse(hadm_id < 170000, "A", "B"))
#' data <- cui_data(simulated_mentions, labels,
#'   id = "hadm_id", outcome = "attempt", group = "subject_id", keep = "site"
#' )
#' split <- split_data(data, prop = 0.7, seed = 1)
#' split
#' head(rownames(split$test))
#'
#' split_data(data, test = site == "B", overlap = "drop_test")
#' @export
split_data <- function(data, prop = 0.7, stratify = TRUE, seed = NULL, test = NULL,
                       overlap = c("error", "drop_test", "drop_train")) {
  check_has_outcome(data)
  as_outcome(data$y, arg = data$outcome)
  overlap <- rlang::arg_match(overlap)
  test <- rlang::enquo(test)
  given <- eval_test(test, data)
  if (!is.null(given)) {
    unused <- c(if (!missing(prop)) "prop", if (!missing(stratify)) "stratify", if (!is.null(seed)) "seed")
    if (length(unused) > 0) {
      cli::cli_abort("{.arg {unused}} {?is/are} for a random split. Leave {?it/them} out, or leave out {.arg test}.")
    }
    return(own_split(data, given, all.vars(test), overlap))
  }
  check_number(prop, 0, 1, open = TRUE)
  check_flag(stratify)
  links <- link_rows(row_table(data), rownames(data))
  inform_of_copies(links$copies, "the split and in folds")
  training <- with_optional_seed(seed, draw_training_groups(links$cluster, data$y, prop, stratify))[links$cluster]
  settings <- list(kind = "random", prop = prop, stratify = stratify, seed = seed, copies = links$copies)
  new_split(data[training, ], data[!training, ], settings)
}

check_has_outcome <- function(data, arg = caller_arg(data), call = caller_env()) {
  check_class(data, "cui_data", "cui_data", arg = arg, call = call)
  if (is.null(data$y)) {
    cli::cli_abort(
      c("{.arg {arg}} has no outcome.", i = "Give {.fn cui_data} {.arg labels} and {.arg outcome}."),
      call = call
    )
  }
}

#' The one constructor of every split
#' @param train,test `cui_data`s with the same concepts.
#' @param settings A list that `describe_split()` can word, with no ids: `kind`, and what belongs to that kind.
#' @param overlap String: see `split_data()`.
#' @noRd
new_split <- function(train, test, settings, overlap = "error", call = caller_env()) {
  sides <- list(train = train, test = test)
  losing <- if (overlap == "drop_train") "train" else "test"
  # Each cause of leaving out is judged on the rows that the one before left.
  for (cause in c("patients", "copies")) {
    shared <- if (cause == "patients") shared_patients(sides, losing, overlap, call) else shared_notes(sides, losing)
    if (any(shared)) {
      sides[[losing]] <- sides[[losing]][!shared, ]
      settings$left_out[[cause]] <- sum(shared)
      settings$losing <- losing
    }
  }
  if (!is.null(settings$left_out)) {
    cli::cli_inform(c(i = describe_left_out(settings)))
  }
  check_sides(sides, settings$kind, call)
  new_result(c(sides, list(settings = settings, members = lapply(sides, rownames))), "cui_split")
}

#' The split as it is, or made again if the user has replaced a side
#' @noRd
checked_split <- function(split, call = caller_env()) {
  if (identical(split$members, list(train = rownames(split$train), test = rownames(split$test)))) {
    return(split)
  }
  sides <- with_same_concepts(split$train, split$test)
  new_split(sides[[1]], sides[[2]], list(kind = "given"), call = call)
}

#' A split's training or test rows. Anything else is given back as it is.
#' @noRd
training_side <- function(data) {
  if (inherits(data, "cui_split")) data$train else data
}

test_side <- function(data) {
  if (inherits(data, "cui_split")) data$test else data
}

#' Apply `change` to a `cui_data`, or to both sides of a split
#' @noRd
over_sides <- function(data, change) {
  if (!inherits(data, "cui_split")) {
    return(change(data))
  }
  data <- checked_split(data)
  data[c("train", "test")] <- list(change(data$train), change(data$test))
  data
}

check_sides <- function(sides, kind, call) {
  train <- tabulate(sides$train$y + 1L, 2)
  test <- tabulate(sides$test$y + 1L, 2)
  if (all(c(train, test) > 0)) {
    return(invisible())
  }
  links <- if (kind == "random") link_rows(row_table(sides$train), rownames(sides$train))
  message <- c(
    "A side of the split lacks a class: training has {train[2]} case{?s} and {train[1]} control{?s}, and test has
     {test[2]} and {test[1]}.",
    i = if (kind == "random") {
      "Use {.code stratify = TRUE} and a {.arg prop} nearer 0.5, or collect more groups of the rarer class."
    } else {
      "Check {.arg test} against the values in the data."
    },
    i = if (isTRUE(links$copies > 0)) "If equal notes are not copies, give {.fn cui_data} {.code copies = \"ignore\"}."
  )
  if (any(train == 0) || all(test == 0)) cli::cli_abort(message, call = call) else cli::cli_warn(message)
}

#' @param group Integer codes, from 1 with no gaps.
#' @return A logical vector: is each group for training?
#' @noRd
draw_training_groups <- function(group, y, prop, stratify) {
  sizes <- tabulate(group)
  cases <- tabulate(group[y == 1], length(sizes))
  # Groups with both classes, then with cases only, then with controls only.
  stratum <- if (stratify) (cases == sizes) + 2L * (cases == 0) else integer(length(sizes))
  shuffled <- sample.int(length(sizes))
  training <- logical(length(sizes))
  rows_so_far <- 0
  for (members in split(shuffled, stratum[shuffled])) {
    # Each stratum makes up for the rounding of those before it.
    rows_so_far <- rows_so_far + sum(sizes[members])
    training[members] <- fill_quota(sizes[members], round(prop * rows_so_far) - sum(sizes[training]))
  }
  training
}

#' Take each size in turn if it fits, then one more if that comes nearer to the quota
#' @noRd
fill_quota <- function(sizes, quota) {
  taken <- cumsum(sizes) <= quota
  room <- quota - sum(sizes[taken])
  for (k in which(!taken & sizes <= room)) {
    taken[k] <- sizes[k] <= room
    room <- room - taken[k] * sizes[k]
  }
  nearer <- which(!taken & sizes < 2 * room)
  replace(taken, nearer[which.min(sizes[nearer])], TRUE)
}

#' @rdname split_data
#' @param x A `cui_split`.
#' @param ... Ignored.
#' @export
tidy.cui_split <- function(x, ...) {
  sides <- list(x$train, x$test)
  rows <- vapply(sides, nrow, 0L)
  cases <- vapply(sides, function(side) sum(side$y), 0L)
  groups <- vapply(sides, function(side) if (is.null(side$group)) NA_integer_ else length(unique(side$group)), 0L)
  data.frame(part = c("train", "test"), rows = rows, cases = cases, controls = rows - cases, groups = groups)
}

#' @method print cui_split
#' @export
print.cui_split <- function(x, ...) {
  x <- checked_split(x)
  table <- tidy(x)
  lapply(describe_split(x$settings, table$rows, !anyNA(table$groups)), print_text)
  print_text(
    "There are ", count_of(ncol(x$train), "concept"), ". A case has ", x$train$outcome, " = ", x$train$event, "."
  )
  print_top(table[c("part", "rows", "cases", "controls", if (!all(is.na(table$groups))) "groups")])
  invisible(x)
}

#' How a split was made, in sentences fit for a methods section
#' @param rows Integer vector: the sizes of the training and test sides.
#' @param grouped Flag: are the patients of both sides known?
#' @noRd
describe_split <- function(settings, rows, grouped) {
  total <- format_count(sum(rows))
  sizes <- sprintf("%s for training and %s for testing", format_count(rows[1]), format_count(rows[2]))
  how <- switch(settings$kind,
    random = paste0(
      "The ", total, " rows were split at random", if (settings$stratify) ", stratified by outcome,", " into ", sizes,
      " (a target of ", 100 * settings$prop, "% for training",
      if (!is.null(settings$seed)) sprintf("; seed %d", settings$seed), ")."
    ),
    given = paste0(
      "The analyst divided the rows", if (length(settings$by) > 0) paste(" by", some_of(settings$by)), ", with ", sizes,
      ".", if (isTRUE(settings$later)) " Every test row is later than every training row."
    ),
    external = sprintf("The rows were given as two separate sets: %s.", sizes)
  )
  c(
    how, describe_left_out(settings),
    if (grouped) "No group, such as a patient, had rows on both sides.",
    if (isTRUE(settings$copies > 0)) {
      copies <- count_of(settings$copies, "row")
      sprintf("Copied notes (%s with the same concepts as another) were kept on one side.", copies)
    }
  )
}

describe_left_out <- function(settings) {
  names <- if (identical(settings$losing, "train")) c("training", "test") else c("test", "training")
  reasons <- c(patients = "their group also had %s rows", copies = "they had the same concepts as a %s row")
  unlist(Map(function(count, cause) {
    sprintf(
      "%s %s left out because %s.", count_of(count, paste(names[1], "row")), if (count == 1) "was" else "were",
      sprintf(if (count == 1) sub("they", "it", sub("their", "its", reasons[[cause]])) else reasons[[cause]], names[2])
    )
  }, settings$left_out, names(settings$left_out)), use.names = FALSE)
}
