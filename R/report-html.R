# The parts of a report. htmltools escapes every string, and pandoc reads the result as HTML, never as Markdown, so a
# name or a trigger stays text in both formats.

report_style <- "
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
table { width: 100%; margin: 1.5rem 0 0.5rem; border-collapse: collapse; border-bottom: 1px solid #222; }
table, small { font-size: 0.875rem; font-variant-numeric: tabular-nums; }
caption, figcaption { font-weight: 600; text-align: left; padding-bottom: 0.3rem; }
th, td { padding: 0.25rem 0.5rem; text-align: left; vertical-align: top; overflow-wrap: break-word; }
th { border: solid #222; border-width: 1px 0; }
tbody tr:nth-child(even) { background: #f5f5f5; }
figure { margin: 2rem 0; break-inside: avoid; }
figure, figcaption { text-align: center; }
img { width: 46rem; max-width: 100%; }
"

#' @param heading Flag: show the title in the body? Pandoc takes Word's from the head.
#' @return A string.
#' @noRd
report_page <- function(title, body, heading) {
  tags <- htmltools::tags
  head <- list(
    tags$meta(charset = "utf-8"), tags$meta(name = "viewport", content = "width=device-width, initial-scale=1"),
    tags$meta(`http-equiv` = "Content-Security-Policy", content = "default-src data:; style-src 'unsafe-inline'"),
    tags$title(title), tags$style(htmltools::HTML(report_style))
  )
  notice <- tags$p(tags$small("Research output, not for decisions about a patient's care."))
  page <- tags$html(lang = "en", tags$head(head), tags$body(if (heading) tags$h1(title), notice, body))
  page <- paste0("<!DOCTYPE html>\n", htmltools::doRenderTags(page))
  number_captions(number_captions(page, "<caption>", "Table"), "<figcaption>", "Figure")
}

# Text is escaped by now, so each such tag is one of ours.
number_captions <- function(page, tag, noun) {
  pieces <- stringi::stri_split_fixed(page, tag)[[1]]
  paste0(pieces[1], paste0(tag, noun, " ", seq_along(pieces[-1]), ". ", pieces[-1], collapse = "", recycle0 = TRUE))
}

report_section <- function(title, ..., level = 2) {
  list(htmltools::tag(paste0("h", level), list(title)), ...)
}

# A longer table goes to the appendix, and only its top stays in place.
max_report_rows <- 100
top_report_rows <- 30

#' @param table A data frame.
#' @param caption String.
#' @param notes Character vector of paragraphs to go beneath. The first is about the table as a whole.
#' @param p Numeric vector: the rows' p-values, or `NULL`.
#' @param model String: the model, where only the section's heading names it.
#' @return A list of tags. A table that would bury the rest is cut short, and has the whole as its `appendix`.
#' @noRd
report_table <- function(table, caption, notes = NULL, p = NULL, model = NULL) {
  if (nrow(table) == 0) {
    return(NULL)
  }
  if (nrow(table) <= max_report_rows) {
    return(table_tags(table, caption, notes))
  }
  shown <- utils::head(order(p %||% seq_len(nrow(table))), top_report_rows)
  pointer <- sprintf(
    "Shown: the %s of %s. The appendix has the whole table.",
    sprintf(if (is.null(p)) "first %d rows" else "%d smallest p-values", top_report_rows), format_count(nrow(table))
  )
  structure(
    table_tags(table[shown, ], caption, c(pointer, utils::head(notes, 1))),
    appendix = table_tags(table, paste(c(model, caption), collapse = ": "), notes)
  )
}

#' @param body A list of sections.
#' @noRd
with_appendix <- function(body) {
  gather <- function(part) {
    if (identical(class(part), "list")) c(attr(part, "appendix"), unlist(lapply(part, gather), recursive = FALSE))
  }
  tables <- gather(body)
  list(body, if (length(tables) > 0) report_section("Appendix: long tables", tables))
}

table_tags <- function(table, caption, notes) {
  tags <- htmltools::tags
  cells <- lapply(unname(table), function(column) gsub("[[:cntrl:]]", " ", ifelse(is.na(column), "", column)))
  # Word needs to be told the widths. Long text wraps, and no column is narrower than a word of its heading.
  widths <- unlist(Map(function(column, name) {
    max(min(max(nchar(c(column, ""))), 30), nchar(strsplit(name, " ")[[1]]) + 3) + 2
  }, cells, names(table)))
  list(
    tags$table(
      tags$caption(caption),
      tags$colgroup(lapply(sprintf("width: %.0f%%", 100 * widths / sum(widths)), function(x) tags$col(style = x))),
      tags$thead(tags$tr(lapply(names(table), tags$th))),
      tags$tbody(lapply(seq_len(nrow(table)), function(i) tags$tr(lapply(cells, function(column) tags$td(column[i])))))
    ),
    # In Word a table's rows keep with the next paragraph, so each table needs one of its own.
    lapply(if (length(notes) > 0) notes else "\u00a0", function(note) tags$p(tags$small(note)))
  )
}

#' @param height Number: inches.
#' @noRd
report_figure <- function(plot, caption, height) {
  file <- withr::local_tempfile(fileext = ".png")
  ggplot2::ggsave(file, plot, width = 7, height = height, dpi = 200, bg = "white")
  tags <- htmltools::tags
  tags$figure(tags$img(src = knitr::image_uri(file), alt = caption), tags$figcaption(caption))
}
